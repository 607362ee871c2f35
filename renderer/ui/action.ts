import { type ErrorData, toErrorData } from '@shared/errors';
import { shallowReactive } from 'vue';

export interface Action {
  busy: boolean;
  error: ErrorData | null;
  /** Tells whether the work went through. While one run is under way another is ignored, as a double click. */
  run(work: () => Promise<unknown>): Promise<boolean>;
}

/** The state of something that the user asked for, so that its failure is shown where it was asked. */
export function useAction(): Action {
  const action: Action = shallowReactive<Action>({
    busy: false,
    error: null,
    async run(work) {
      if (action.busy) return false;
      action.busy = true;
      action.error = null;
      try {
        await work();
        return true;
      } catch (error) {
        action.error = toErrorData(error);
        return false;
      } finally {
        action.busy = false;
      }
    },
  });
  return action;
}
