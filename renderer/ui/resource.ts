import type { ErrorData } from '@shared/errors';

/** Something that is fetched. Its value stays while it is fetched again. */
export interface Resource<Value> {
  value: Value | undefined;
  error: ErrorData | null;
  loading: boolean;
  /** Settles once an answer that is at least this new is in place, also if another reload overtakes it. */
  reload(): Promise<void>;
}
