import path from 'node:path';
import type { Task } from '@shared/domain/task';
import type { Invocation } from './invocation';

/** As the task names its files, whether the user typed `./a`, `a\b` on Windows, or an absolute path. */
export function inProject({ projectPath }: Pick<Task, 'projectPath'>, file: string): string {
  return path.relative(projectPath, path.resolve(projectPath, file)).split(path.sep).join('/');
}

/** The same for a file of the project that a command works in, whose own folder is `.`. */
export function inNamedProject({ namedFolder: root = process.cwd() }: Invocation, file: string): string {
  return inProject({ projectPath: root }, file) || '.';
}
