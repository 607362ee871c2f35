import { existsSync } from 'node:fs';
import path from 'node:path';

/** The folders above this one, nearest first. */
export function ancestorsOf(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [] : [parent, ...ancestorsOf(parent)];
}

/** The top of the repository or worktree that holds the folder, or undefined for a plain folder. */
export function repositoryTop(folder: string): string | undefined {
  return [folder, ...ancestorsOf(folder)].find((candidate) => existsSync(path.join(candidate, '.git')));
}
