import { access } from 'node:fs/promises';
import path from 'node:path';
import which from 'which';

export type Program = [file: string, ...args: string[]];

export class ProgramError extends Error {
  constructor(
    readonly problem: 'notAbsolute' | 'notFound' | 'needsShell',
    readonly program: string,
  ) {
    super(`${problem}: ${program}`);
  }
}

/** Never in the current folder, which Windows and a relative entry of `PATH` would try: it may be the workspace. */
async function locate(name: string, searchPath: string): Promise<string> {
  const folders = searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  for (const candidate of path.isAbsolute(name) ? [name] : folders.map((folder) => path.join(folder, name))) {
    const found = await which(candidate, { nothrow: true });
    if (found) return found;
  }
  throw new ProgramError('notFound', name);
}

export async function findProgram(setting: string, searchPath: string): Promise<Program> {
  // Windows' "Copy as path" adds the quotes.
  const named = setting.trim().replace(/^"(.*)"$/, '$1');
  if (named && !path.isAbsolute(named)) throw new ProgramError('notAbsolute', named);
  if (/\.js$/i.test(named)) {
    await access(named).catch(() => Promise.reject(new ProgramError('notFound', named)));
    return [await locate('node', searchPath), named];
  }
  const file = await locate(named || 'forgepilot', searchPath);
  // Only a shell runs npm's shims on Windows, and it would read the user's request as commands.
  if (/\.(cmd|bat)$/i.test(file)) throw new ProgramError('needsShell', file);
  return [file];
}
