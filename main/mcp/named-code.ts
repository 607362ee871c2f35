// The files of a worktree that a local server's command names.
import { stat } from 'node:fs/promises';
import path from 'node:path';
import type { McpLaunch } from '@shared/domain/mcp';

type LocalLaunch = Extract<McpLaunch, { transport: 'stdio' }>;

const scriptName = /\.([cm]?[jt]s|py|rb|php|sh|jar|dll)$/i;

/** Absolute, and most of them no file: any word may be one. The program comes first. */
export function namedPaths({ command, args, cwd = '.' }: LocalLaunch, worktree: string): string[] {
  const filled = (word: string): string => word.replace(/\$\{workspace(Folder|Root)\}/g, () => worktree);
  const spellings = [command, ...args].flatMap((given, at, words) => {
    const word = filled(given).replace(/^--[\w-]+=/, '');
    // Python looks for a module in its folder first, and Node adds the extension.
    const module = word.replaceAll('.', '/');
    if (words[at - 1] === '-m') return [`${module}.py`, `${module}/__main__.py`, `${module}/__init__.py`];
    return [word, `${word}.js`];
  });
  return spellings.map((word) => path.resolve(worktree, filled(cwd), word));
}

/** A build's output is ignored by git, so it is in no change, and only its time tells. */
export async function findRewritten(named: string[], worktree: string, sinceMs: number): Promise<string | undefined> {
  const code = named.filter((file, at) => file.startsWith(worktree + path.sep) && (at === 0 || scriptName.test(file)));
  for (const file of code) {
    const found = await stat(file).catch(() => null);
    // Each new hard link, as to a package store, moves the time of the last change.
    if (found?.isFile() && (found.nlink > 1 ? found.mtimeMs : found.ctimeMs) > sinceMs)
      return path.relative(worktree, file).replaceAll(path.sep, '/');
  }
  return undefined;
}
