import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Selection } from '@shared/domain/changes';
import type { TaskBase } from '@shared/domain/vocabulary';
import { probeSandbox } from '@shared/node/sandbox-probe';
import type { ToolsOf } from '@shared/tools';
import type { Confinement, ExecScope } from '@shared/workers/exec';
import type { WholeExecProtocol } from '@shared/workers/exec-review';
import type { TestProject } from './project';
import { startWorker } from './worker';

type ExecWorker = Awaited<ReturnType<typeof startWorker<WholeExecProtocol>>>;

/** Drives one task through a real exec worker, as the broker would. */
export async function startExecTask(project: TestProject, options: { folder?: string; worker?: ExecWorker } = {}) {
  const taskId = randomUUID();
  const data = path.join(project.scratch, 'data folder');
  const scope: ExecScope = {
    taskId,
    tenant: 'local',
    projectPath: options.folder ?? project.root,
    worktree: null,
    folders: {
      project: path.join(data, 'project'),
      task: path.join(data, 'tasks', taskId),
      artifacts: path.join(data, 'tasks', taskId, 'artifacts'),
      worktrees: path.join(data, 'worktrees'),
    },
    env: project.env,
  };
  const { mechanism } = await probeSandbox(project.env.PATH);
  const sandbox: Confinement | null = mechanism && {
    mechanism,
    readOnly: false,
    dataFolder: data,
    network: { open: false, offline: false, allowed: [], denied: [] },
    paths: { readable: [], writable: [], forbidden: [], sensitive: [] },
    grantedFiles: [],
    frozenFiles: [],
    liftedWrites: [],
  };
  const hostCalls: [string, unknown][] = [];
  const start = () =>
    startWorker<WholeExecProtocol>('exec', (method, params) => (hostCalls.push([method, params]), null));

  const task = {
    scope,
    /** The default level's. Commands run with whatever a test changes in it. */
    sandbox,
    hostCalls,
    worker: options.worker ?? (await start()),
    async crash() {
      task.worker.process.kill('SIGKILL');
      await task.worker.process.exited;
      task.worker = await start();
    },
    /** Makes the worktree, and returns its warnings. */
    async approve(base: TaskBase = 'current') {
      const { worktree, warnings } = await task.worker.call('createWorktree', { scope, base });
      scope.worktree = worktree;
      return warnings;
    },
    async removeWorktree() {
      await task.worker.call('removeWorktree', { scope });
      scope.worktree = null;
    },
    path: (file: string) => path.join(scope.worktree!.root, file),
    read: (file: string) => fs.readFileSync(task.path(file), 'utf8'),
    artifact: (name: string) => path.join(scope.folders.artifacts, name),
    tool: (name: ToolsOf<'exec'>, args: object = {}) => task.worker.call('runTool', { scope, name, args }),
    edit: (file: string, oldText: string, newText: string) => task.tool('edit_file', { path: file, oldText, newText }),
    run: (program: string, args: string[], more: object = {}) =>
      task.worker.call('runCommand', {
        ...{
          scope,
          program,
          args,
          runId: randomUUID(),
          cwd: '.',
          timeoutMs: 60_000,
          isCheck: false,
          sandbox,
          variables: {},
        },
        ...more,
      }),
    node: (script: string, more: object = {}) => task.run('node', ['-e', script], more),
    snapshot: () => task.worker.call('snapshot', { scope }),
    changed: async () => (await task.snapshot()).changes.map(({ operation, path }) => `${operation} ${path}`),
    async apply(selection: Selection = {}) {
      const { baseTree, tree } = await task.snapshot();
      return task.worker.call('apply', { scope, baseTree, tree, ...selection });
    },
    rollback: () => task.worker.call('rollback', { scope }),
    recover: () => task.worker.call('recover', { scope }),
  };
  return task;
}

/** Forty numbered lines, some of them replaced. */
export function numberedLines(changes: Record<number, string> = {}, end = '\n') {
  return Array.from({ length: 40 }, (_, row) => `${changes[row + 1] ?? `line ${row + 1};`}${end}`).join('');
}

/** Every file, link and folder below `root`, with modes and bytes, for comparing two states. */
export function describeFolder(root: string, skipped = ['.git']): Record<string, string> {
  const entries = fs.readdirSync(root, { withFileTypes: true }).filter(({ name }) => !skipped.includes(name));
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const file = path.join(root, entry.name);
      if (entry.isSymbolicLink()) return [[entry.name, `-> ${fs.readlinkSync(file)}`]];
      if (entry.isFile())
        return [[entry.name, `${fs.statSync(file).mode.toString(8)} ${fs.readFileSync(file, 'latin1')}`]];
      const inside = Object.entries(describeFolder(file, skipped));
      return [[entry.name, 'folder'], ...inside.map(([name, content]) => [`${entry.name}/${name}`, content])];
    }),
  );
}
