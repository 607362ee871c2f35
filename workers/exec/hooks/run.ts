import { type FileHandle, open, unlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { hookValues } from '@shared/domain/hook-terms';
import { ForgeError } from '@shared/errors';
import type { Peer } from '@shared/rpc/peer';
import type { ExecHostProtocol, ExecScope } from '@shared/workers/exec';
import type { HookEnding, HookRequest } from '@shared/workers/exec-hooks';
import { unattended } from '../commands/environment';
import { plainOutput } from '../commands/output';
import { runProcess } from '../commands/process';
import { withScratchFolder } from '../files/task-folder';
import { watchCommand } from '../in-place/commands';
import { requireIntact } from '../plugins/intact';
import { confine, type Confined } from '../sandbox';
import { homeOf } from '../sandbox/credentials';
import { isWithin, realPaths } from '../sandbox/paths';
import { inTurn } from '../turns';
import { settleLastCheck } from '../worktree/snapshot';
import { describeRewrite, readEdited, rememberRewrite } from './rewrites';
import { digestScripts, fillFolders, hooksFolderOf, locateScripts } from './scripts';

/** Of each stream. The rest is read and dropped. */
const MAX_OUTPUT_LENGTH = 64_000;

type Broker = Peer<ExecHostProtocol>;
type Started = Omit<Confined, 'serves'>;

const running = new Map<AbortController, Promise<unknown>>();

class BoundedOutput {
  text = '';

  add(text: string): void {
    this.text += text.slice(0, MAX_OUTPUT_LENGTH - this.text.length);
  }
}

/** Before it has a worktree a task reads the user's folder, which the sandbox then shows read-only. */
function withWorkspace(scope: ExecScope): ExecScope {
  const { projectPath: root } = scope;
  return { ...scope, worktree: scope.worktree ?? { path: root, root, branch: '', baseTree: '', inPlace: true } };
}

async function prepare(request: HookRequest, emptyFolder: string): Promise<Started> {
  const { scope, words, values, sandbox, isApart, projectFolder, pluginFolder, timeoutMs } = request;
  const folders = { project: projectFolder, home: homeOf(scope.env), plugin: pluginFolder ?? '' };
  const scripts = locateScripts(words, { ...folders, project: scope.projectPath });
  const [program = '', ...args] = words.map((word, at) => {
    const value = hookValues.find((name) => word === `{${name}}`);
    return value ? values[value] : (scripts.get(at) ?? fillFolders(word, folders));
  });
  const variables = {
    CLAUDE_PROJECT_DIR: projectFolder,
    CURSOR_PROJECT_DIR: projectFolder,
    FORGEPILOT_PROJECT_DIR: projectFolder,
    CLAUDE_FILE_PATHS: values.path,
    ...(pluginFolder && { CLAUDE_PLUGIN_ROOT: pluginFolder }),
  };
  const cwd = isApart ? emptyFolder : values.cwd;
  if (isApart && !sandbox) {
    const env = { ...scope.env, ...unattended, ...variables, PWD: cwd };
    return { program, args, cwd, env, helpers: [], release: async () => {}, findDenials: () => Promise.resolve([]) };
  }

  const isOnThisMachine = !sandbox || 'bash' in sandbox.mechanism;
  // Under a stored token, naming a file as a script must not make it readable.
  const isTrusted = request.isUsersOwn && !sandbox?.isolation;
  // The sandbox hides such folders as ~/.claude, and a container has none of the user's.
  const own = [...scripts.values()].flatMap((script) => {
    if (!isWithin(scope.projectPath, script)) return isTrusted ? (hooksFolderOf(script) ?? script) : [];
    return isOnThisMachine ? [] : (hooksFolderOf(script, scope.projectPath) ?? script);
  });
  const readable = await realPaths([...own, ...(pluginFolder ? [pluginFolder] : []), ...(isApart ? [cwd] : [])]);
  // Commands find the worktree's Python environment first, and a task could put an interpreter there that objects to nothing.
  const usersPaths = { PATH: scope.env.PATH ?? path.dirname(program), PYTHONPATH: scope.env.PYTHONPATH ?? '' };
  return confine(
    {
      ...{ scope: withWorkspace(scope), program, args, cwd, runId: '', isCheck: false, timeoutMs },
      sandbox: sandbox && { ...sandbox, readOnly: sandbox.readOnly || !request.mayWrite, readable },
      variables: { ...variables, ...(request.isGuard && isOnThisMachine && usersPaths) },
    },
    cwd,
    [],
  );
}

/** Node's pipes are sockets: a script cannot open one as /dev/stdin, and bash takes it for a login and reads ~/.bashrc. */
async function openInput(folder: string, text: string): Promise<FileHandle> {
  const file = path.join(folder, 'input.json');
  await writeFile(file, `${text}\n`);
  const handle = await open(file);
  await unlink(file);
  return handle;
}

async function runToItsEnd(
  request: HookRequest,
  launch: Started,
  input: number,
  signal: AbortSignal,
  broker: Broker,
): Promise<Omit<HookEnding, 'change'>> {
  const { words, timeoutMs } = request;
  const [output, errors, startedAt] = [new BoundedOutput(), new BoundedOutput(), performance.now()];
  const command = { program: words[0] ?? '', args: [] };
  for (const pid of launch.helpers) broker.notify('processStarted', { pid });
  try {
    const ending = await runProcess({ command, launch, timeoutMs, signal, input, output, errors, broker });
    const durationMs = Math.round(performance.now() - startedAt);
    const [stdout, stderr] = [plainOutput(output.text), plainOutput(errors.text)];
    const denials = await launch.findDenials(ending.exitCode === 0 ? '' : `${stdout}\n${stderr}`);
    return { ...ending, durationMs, stdout, stderr, denials };
  } finally {
    await launch.release();
    for (const pid of launch.helpers) broker.notify('processEnded', { pid });
  }
}

/** As for a command: what it writes becomes part of the task's change. */
function watchWrites(scope: ExecScope): Promise<(() => Promise<unknown>) | void> {
  return inTurn(scope, async () => (scope.worktree?.inPlace ? watchCommand(scope, false) : settleLastCheck(scope)));
}

async function run(request: HookRequest, signal: AbortSignal, broker: Broker): Promise<HookEnding> {
  const { scope, words, consent, edited, pluginFolder } = request;
  if (pluginFolder) await requireIntact(path.dirname(pluginFolder));
  if (consent !== undefined && (await digestScripts(scope.projectPath, words)).digest !== consent)
    throw new ForgeError('PROCESS_START_FAILED', 'Its scripts have changed since it was accepted.');
  const before = edited ? await readEdited(scope, edited.path) : null;
  const recordWrites = request.mayWrite ? await watchWrites(scope) : undefined;
  const ending = await withScratchFolder(scope, async (folder) => {
    const input = await openInput(folder, request.input);
    return prepare(request, folder)
      .then((launch) => runToItsEnd(request, launch, input.fd, signal, broker))
      .finally(() => input.close());
  }).finally(() => recordWrites && inTurn(scope, recordWrites));
  if (!edited || before === null) return { ...ending, change: '' };
  const after = await readEdited(scope, edited.path);
  if (after === before) return { ...ending, change: '' };
  if (after !== null && edited.runsOnEdits) await rememberRewrite(scope, edited.path, before, after);
  return { ...ending, change: describeRewrite(edited.path, before, after) };
}

export function runHook(request: HookRequest, broker: Broker): Promise<HookEnding> {
  const stop = new AbortController();
  const ended = run(request, stop.signal, broker).finally(() => running.delete(stop));
  running.set(stop, ended);
  return ended;
}

export async function stopHooks(): Promise<void> {
  for (const stop of running.keys()) stop.abort();
  await Promise.allSettled(running.values());
}
