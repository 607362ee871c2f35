import type { ServedModel } from '@shared/workers/agent';
import type { Refusal } from './failures';

const refusedByModel = new Map<string, Set<string>>();

/** What this model's server has refused while this process has run, so that it is refused only once. */
export function refusedFieldsOf({ baseUrl, model }: ServedModel): Set<string> {
  const key = `${baseUrl} ${model}`;
  const refused = refusedByModel.get(key) ?? new Set();
  refusedByModel.set(key, refused);
  return refused;
}

/** The first of the fields that a refusal names. A later one is often only the server's advice, or its echo. */
export function blamedField({ param, message }: Refusal, sent: string[]): string | undefined {
  return `${param} ${message}`.match(/\w+/g)?.find((word) => sent.includes(word));
}
