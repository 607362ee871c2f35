import type { TaskRun } from '../tasks/context';

/**
 * Follows each round of the engine's checks, with what the failed ones reported. It may be told of a round twice.
 * Returns what fixed these failures before, for the end of the repair message; empty if nothing is known.
 */
export function learnFromChecks(_run: TaskRun, _failures: string[]): Promise<string> {
  return Promise.resolve('');
}
