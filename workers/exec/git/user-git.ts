// Git as the user would run it: with their hooks, signing, credentials and remotes. The usual wrapper turns those off
// through the environment, which a hook would inherit, and it shows no progress.
import { spawn } from 'node:child_process';
import { devNull } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import type { GitAddress } from '@shared/domain/git';
import { ForgeError } from '@shared/errors';
import { endProcessTree } from '@shared/node/process-tree';
import type { GitWriteScope } from '@shared/workers/exec-git';
import which from 'which';
import type { Repository } from '../repository/repository';
import { findJob } from './jobs';

type Variables = Record<string, string>;
type Programs = NonNullable<GitWriteScope['programs']>;

interface Options {
  input?: string;
  skipsHooks?: boolean;
  /** The addresses that it is meant to contact. */
  reaches?: GitAddress[];
}

/** A failed hook says why at its end. */
const KEPT_OUTPUT_LENGTH = 4000;
const MAX_LINE_LENGTH = 200;
/** A hook can leave a process behind that holds the output open. */
const DRAIN_MS = 1000;

/** Nobody is there to answer. An empty program's name turns off every way that git has of asking. */
const noPrompts: Variables = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  GIT_EDITOR: 'true',
  LANGUAGE: 'en',
};
/** Each of these would let an action touch more than its preview named. */
const narrowed: Variables = {
  'submodule.recurse': 'false',
  'rebase.updateRefs': 'false',
  'rebase.rebaseMerges': 'false',
};
/** Maintenance can start programs that the repository names. */
const noMaintenance: Variables = { 'gc.auto': '0', 'maintenance.auto': 'false' };

export function withoutCredentials(text: string): string {
  return text.replace(/\b(https?:\/\/)[^/\s]*@/gi, '$1').replace(/(:\/\/[^/\s:@]*):[^/\s]*@/g, '$1@');
}

function networkRules({ offline }: Programs, reaches: GitAddress[] | undefined): [settings: Variables, env: Variables] {
  // A partial clone and Git LFS download what they lack during a checkout.
  if (!reaches)
    return offline ? [{ 'lfs.url': 'file:///dev/null/no-downloads' }, { GIT_ALLOW_PROTOCOL: 'file' }] : [{}, {}];
  return reaches.every(({ local }) => local)
    ? [{ 'http.proxy': '', ...(offline && { 'http.followRedirects': 'false' }) }, {}]
    : [{}, {}];
}

/** A meter rewrites its line, and only its last state is of interest. */
function linesOf(output: string): string[] {
  // Hooks print colours even into a pipe.
  return stripVTControlCharacters(withoutCredentials(output))
    .split('\n')
    .map((line) => line.trimEnd().split('\r').at(-1) ?? '')
    .filter(Boolean);
}

function failure(command: string, output: string): ForgeError {
  const cause = linesOf(output)
    .filter((line) => !/^(hint: |(remote: )?\w+ (objects|deltas): |Delta compression|Total \d)/.test(line))
    .join('\n');
  const [reason, detail] =
    /terminal prompts disabled|Authentication failed|Permission denied \(|Host key verification/.test(cause)
      ? [
          'credentials',
          'ForgePilot cannot ask for a password. Set up a credential helper or an ssh agent, and connect once from a terminal.',
        ]
      : /\((stale info|fetch first|non-fast-forward)\)/.test(cause)
        ? [
            'remoteMoved',
            'The remote has commits that you have not seen, and was left as it is. Fetch, then look again.',
          ]
        : ['failed', 'Remove the cause that git names, then try again.'];
  const message = `git ${command} failed: ${cause || 'it, or one of its hooks, gave no reason.'}`;
  return new ForgeError('GIT_OPERATION_FAILED', message, { detail, recoverable: true, context: { reason } });
}

export async function runWithPrograms(
  scope: Pick<GitWriteScope, 'projectId' | 'env'>,
  programs: Programs,
  cwd: string,
  args: string[],
  options: Options,
): Promise<void> {
  const [command = ''] = args;
  const job = findJob(scope.projectId);
  const [networkSettings, networkEnv] = networkRules(programs, options.reaches);
  const settings = { ...narrowed, ...networkSettings, ...(options.skipsHooks && { 'core.hooksPath': devNull }) };
  const program = await which('git', { path: scope.env.PATH });
  const cancelled = new ForgeError('CANCELLED', `git ${command} was stopped.`, { recoverable: true });
  if (job?.controller.signal.aborted) throw cancelled;
  const child = spawn(
    program,
    [...Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${value}`]), ...args],
    {
      cwd,
      env: { ...scope.env, ...programs.variables, ...noPrompts, ...networkEnv },
      // In a session of its own it has no terminal, on which ssh could wait for a password.
      detached: process.platform !== 'win32',
      windowsHide: true,
    },
  );

  let output = '';
  let stoppedBy: ForgeError | undefined;
  const stop = (cause: ForgeError): void => {
    stoppedBy ??= cause;
    void endProcessTree(child.pid ?? 0);
  };
  const cancel = (): void => stop(cancelled);
  const silence = setTimeout(() => {
    const detail = 'If a hook needs longer, raise the setting "commandTimeoutSeconds".';
    stop(
      new ForgeError('COMMAND_TIMEOUT', `git ${command} was silent for ${programs.silenceSeconds} s.`, {
        detail,
        recoverable: true,
      }),
    );
  }, programs.silenceSeconds * 1000);
  function hear(text: string): void {
    silence.refresh();
    output = (output + text).slice(-KEPT_OUTPUT_LENGTH);
    const line = linesOf(output).at(-1)?.slice(0, MAX_LINE_LENGTH) ?? '';
    const percent = /(\d{1,3})% \(/.exec(line)?.[1];
    if (job) job.progress = { line, percent: percent ? Number(percent) : null };
  }
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', hear);
  // Git may end without reading it, and then says why itself.
  child.stdin.on('error', () => {}).end(options.input);
  job?.controller.signal.addEventListener('abort', cancel);

  const exitCode = await new Promise<number | null>((resolve, reject) => {
    child.on('error', reject).on('close', resolve);
    child.on('exit', (code) => setTimeout(() => setImmediate(resolve, code), DRAIN_MS).unref());
  }).finally(() => {
    clearTimeout(silence);
    job?.controller.signal.removeEventListener('abort', cancel);
    for (const stream of [child.stdout, child.stderr]) stream.off('data', hear);
  });
  if (exitCode !== 0) throw stoppedBy ?? failure(command, output);
}

/** In the user's name. Where the project may run no programs, it is the usual wrapper that runs it. */
export async function runAsUser(
  scope: GitWriteScope,
  { git, top }: Repository,
  args: string[],
  options: Options = {},
): Promise<void> {
  if (scope.programs) return runWithPrograms(scope, scope.programs, top, args, options);
  await git
    .asUser()
    .withSettings({ ...narrowed, ...noMaintenance })
    .run(args, { input: options.input });
}
