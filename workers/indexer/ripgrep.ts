import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { ForgeError, hasCode } from '@shared/errors';
import { memoryOf } from '@shared/node/process-tree';
import type { IndexerScope } from '@shared/workers/indexer';

/** Listing the Linux kernel takes under a second; this leaves room for a cold or remote disk. */
const RIPGREP_TIME_LIMIT_SECONDS = 20;
/** About a million paths, which only a folder that is no project exceeds. */
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
/** Enough that a search of the next files seldom waits for the reader of the last. */
const MAX_UNREAD_BYTES = 2 * 1024 * 1024;
/** A walk needs a tenth of this, unless an ignore file is a link to something endless, such as /dev/zero. */
const MAX_MEMORY_BYTES = 512 * 1024 * 1024;
const MEMORY_CHECK_MS = 400;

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
  return rgPath;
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

async function findRipgrep(scope: IndexerScope): Promise<string> {
  return (
    scope.ripgrepPath || bundledRipgrep().catch((error: Error) => Promise.reject(startFailure(scope, error.message)))
  );
}

function withoutName(complaint: string): string {
  return complaint.replace(/^rg: /, '').trim();
}

function endlessIgnoreFile(): ForgeError {
  return new ForgeError('INVALID_INPUT', 'An ignore file of the project is too large to read.', {
    detail: 'Look for a .gitignore, .ignore or .rgignore that is huge, or is a link to a device, and remove it.',
    recoverable: true,
  });
}

/** Runs ripgrep in the scope's root. */
export async function runRipgrep(scope: IndexerScope, args: string[]): Promise<RipgrepRun> {
  const program = await findRipgrep(scope);
  const options = {
    cwd: scope.root,
    timeout: RIPGREP_TIME_LIMIT_SECONDS * 1000,
    maxBuffer: MAX_OUTPUT_BYTES,
    signal: running.signal,
    windowsHide: true,
  };
  return new Promise((resolve, reject) => {
    const child = execFile(program, [...baseArguments, ...args], options, (error, output, complaint) => {
      clearInterval(guard);
      if (error?.killed || hasCode(error, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')) resolve({ output, complete: false });
      else if (error?.signal) reject(startFailure(scope, `it was ended by ${error.signal}`));
      else if (typeof error?.code === 'string') reject(startFailure(scope, error.message));
      else if (error && complaint) reject(startFailure(scope, withoutName(complaint)));
      else resolve({ output, complete: true });
    });
    const guard = setInterval(() => {
      void memoryOf(child.pid).then((bytes) => {
        if (bytes < MAX_MEMORY_BYTES) return;
        reject(endlessIgnoreFile());
        child.kill('SIGKILL');
      });
    }, MEMORY_CHECK_MS);
  });
}

/** Starts at once, and waits when its reader falls behind. `refusal` words the error where it turns the arguments down. */
export function streamRipgrep(
  scope: IndexerScope,
  args: string[],
  signal: AbortSignal,
  refusal: (cause: string) => ForgeError = (cause) => startFailure(scope, cause),
): AsyncIterable<Buffer> {
  // The reader learns of an error when it gets there, and may never come.
  const output = new PassThrough({ writableHighWaterMark: MAX_UNREAD_BYTES }).on('error', () => {});
  async function run(): Promise<void> {
    const child = spawn(await findRipgrep(scope), [...baseArguments, ...args], {
      cwd: scope.root,
      stdio: ['ignore', 'pipe', 'pipe'],
      signal: AbortSignal.any([signal, running.signal]),
      windowsHide: true,
    });
    let complaint = '';
    child.stderr.on('data', (chunk: Buffer) => (complaint += chunk.toString()));
    child.stdout.pipe(output, { end: false });
    const [exitCode, endedBy] = (await once(child, 'close').catch((error: Error) => {
      child.stdout.destroy();
      throw startFailure(scope, error.message);
    })) as [number | null, string | null];
    if (endedBy) throw startFailure(scope, `it was ended by ${endedBy}`);
    if (exitCode !== 0 && complaint) throw refusal(withoutName(complaint));
  }
  run().then(
    () => output.end(),
    (error: Error) => output.destroy(error),
  );
  return output;
}

export function stopRipgrep(): void {
  running.abort();
}
