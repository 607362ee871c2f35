import path from 'node:path';
import type { Task } from '@shared/domain/task';

/** As the task names its files, whether the user typed `./a`, `a\b` on Windows, or an absolute path. */
export function inProject({ projectPath }: Task, file: string): string {
  return path.relative(projectPath, path.resolve(projectPath, file)).split(path.sep).join('/');
}
