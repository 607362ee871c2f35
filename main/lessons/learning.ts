import type { TaskRun } from '../tasks/context';

/** Follows each round of the engine's checks, with what the failed ones reported. It may be told of a round twice. */
export function learnFromChecks(_run: TaskRun, _failures: string[]): Promise<void> {
  return Promise.resolve();
}
