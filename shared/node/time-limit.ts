import { createContext, Script } from 'node:vm';

const call = new Script('work()');
let context: { work?: () => unknown } | undefined;

/** Stops synchronous work that takes too long, also in the middle of a regex, and throws what `failure` gives. */
export function withinTime<Value>(limitMs: number, work: () => Value, failure: () => Error): Value {
  (context ??= createContext({})).work = work;
  try {
    return call.runInContext(context, { timeout: Math.ceil(limitMs) }) as Value;
  } catch (error) {
    throw (error as { code?: unknown } | null)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? failure() : error;
  } finally {
    context.work = undefined;
  }
}
