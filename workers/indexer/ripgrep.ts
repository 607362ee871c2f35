import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { ForgeError, hasCode } from '@shared/errors';
import type { IndexerScope } from '@shared/workers/indexer';

/** A warm search of the Linux kernel takes about a second; this leaves room for a cold or remote disk. */
export const RIPGREP_TIME_LIMIT_SECONDS = 20;
/** About a million paths, which only a folder that is no project exceeds. */
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** Unreadable files and broken ignore files stay silent, so whatever is on stderr has stopped the whole run. */
const baseArguments = ['--no-config', '--no-messages', '--no-ignore-messages', '--null', '--path-separator=/'];

const running = new AbortController();

export interface RipgrepRun {
  output: string;
  /** False where a limit ended the run; `output` may then stop in the middle of a record. */
  complete: boolean;
}

async function bundledRipgrep(): Promise<string> {
  const { rgPath } = await import('@vscode/ripgrep');
  // A program cannot be started from inside Electron's archive.
  return rgPath.replace(/\bapp\.asar(?=[\\/])/, 'app.asar.unpacked');
}

function startFailure({ root, ripgrepPath }: IndexerScope, cause: string): ForgeError {
  if (!existsSync(root)) {
    const detail = 'Put the folder back, or open it where it is now.';
    return new ForgeError('PROJECT_NOT_FOUND', `The folder "${root}" does not exist.`, { detail, recoverable: true });
  }
  const detail = ripgrepPath
    ? 'Correct the ripgrepPath setting, or clear it to use the bundled ripgrep.'
    : 'Check that the folder can be read. If it can, reinstall ForgePilot or name another rg in the ripgrepPath setting.';
  return new ForgeError('PROCESS_START_FAILED', `ripgrep could not run: ${cause}`, { detail, recoverable: true });
}

/** Runs ripgrep in the scope's root. `refusal` words the error where ripgrep turns the arguments down. */
export async function runRipgrep(
  scope: IndexerScope,
  args: string[],
  refusal: (cause: string) => ForgeError = (cause) => startFailure(scope, cause),
): Promise<RipgrepRun> {
  const program =
    scope.ripgrepPath ||
    (await bundledRipgrep().catch((error: Error) => Promise.reject(startFailure(scope, error.message))));
  const options = {
    cwd: scope.root,
    timeout: RIPGREP_TIME_LIMIT_SECONDS * 1000,
    maxBuffer: MAX_OUTPUT_BYTES,
    signal: running.signal,
    windowsHide: true,
  };
  return new Promise((resolve, reject) => {
    execFile(program, [...baseArguments, ...args], options, (error, output, complaint) => {
      if (error?.killed || hasCode(error, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')) resolve({ output, complete: false });
      else if (error?.signal) reject(startFailure(scope, `it was ended by ${error.signal}`));
      else if (typeof error?.code === 'string') reject(startFailure(scope, error.message));
      else if (error && complaint) reject(refusal(complaint.replace(/^rg: /, '').trim()));
      else resolve({ output, complete: true });
    });
  });
}

export function stopRipgrep(): void {
  running.abort();
}
