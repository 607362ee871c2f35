import path from 'node:path';
import { holds } from '../paths';
import type { TaskRecord } from '../tasks/record';

export function evaluationsFolder(dataFolder: string): string {
  return path.join(dataFolder, 'evaluations');
}

/** An evaluation measures the model, without the user's hooks and servers. */
export function isEvaluation({ dataFolder }: { dataFolder: string }, { project }: TaskRecord): boolean {
  return holds(evaluationsFolder(dataFolder), project.path);
}
