import which from 'which';
import type { Launch } from '../sandbox/launch';

/**
 * Windows looks for a program in the working folder first, so an approved `git status` would run a project's own
 * `git.cmd`. There, a name without a folder is looked up on the `PATH` alone, as other systems do.
 */
export async function locateProgram({ program, env }: Pick<Launch, 'program' | 'env'>): Promise<string> {
  return process.platform !== 'win32' || /[\\/]/.test(program) ? program : which(program, { path: env.PATH });
}
