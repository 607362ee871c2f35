import type { ExecScope } from '@shared/workers/exec';

const queues = new Map<string, Promise<unknown>>();

/** Runs one task's work on files in the order asked for, so that two edits of a file cannot undo each other. */
export function inTurn<Value>({ taskId }: ExecScope, work: () => Promise<Value>): Promise<Value> {
  const outcome = (queues.get(taskId) ?? Promise.resolve()).then(work);
  const leave = (): void => void (queues.get(taskId) === turn && queues.delete(taskId));
  const turn = outcome.then(leave, leave);
  queues.set(taskId, turn);
  return outcome;
}
