// The servers of a task's coder, and what of them it is offered.
import path from 'node:path';
import { ForgeError, toErrorData } from '@shared/errors';
import type { ToolOffer } from '@shared/tools';
import type { McpEffect } from '@shared/tools/define';
import { parseObject } from '../audit/record';
import { isEvaluation } from '../evaluation/folder';
import { recordWorkSoFar } from '../tasks/changes';
import { execScope, type TaskRun, unlessStopped } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { changedScriptsFor } from '../tools/package-scripts';
import { Instance } from './instance';
import { allowsNetworkTools, isRemote } from './launch';
import { findRewritten, namedPaths } from './named-code';
import { compactOffersOf, LOOK_UP, type NamedTool, offersOf, withNames } from './offers';
import { ofTasks, started, type TaskServers } from './running';
import { readServers, type SavedServer, serversOf } from './saved';
import { serverSwitches, toolSwitches } from './switches';

const REMEMBERED_LOOK_UPS = 5;

export interface TaskTool extends NamedTool {
  saved: SavedServer;
  instance: Instance;
  effect: Omit<McpEffect, 'callId'>;
}

export function isUsable({ tool, effect }: TaskTool): boolean {
  return effect.enabled && tool.problem === null && (effect.networkAllowed || !effect.network);
}

/** Code that the model wrote would get the server's secrets and, where it is not confined, leave the sandbox. */
export async function refuseChangedCode(run: TaskRun, { placement }: Instance): Promise<void> {
  const { server, worktree } = placement;
  const { launch } = server.definition;
  if (!worktree || launch.transport !== 'stdio') return;
  await recordWorkSoFar(run);
  const record = await run.ledger.read(run.ref);
  const { command: program, args } = launch;
  const named = namedPaths(launch, worktree);
  const where = { taskId: run.ref.id, role: 'coder', state: 'finished' } as const;
  const firstCall = await run.store.transact(run.ref.tenant, ({ toolCalls }) =>
    toolCalls.first(where, { finishedAt: 'ASC' }),
  );
  const begun = firstCall?.startedAt ?? firstCall?.finishedAt;
  const changed =
    record.patch?.changes.find((change) => named.includes(path.resolve(worktree, change.path)))?.path ??
    (await changedScriptsFor(run, record, [{ kind: 'command', program, args, cwd: '.' }]))[0]?.path ??
    (begun && (await findRewritten(named, worktree, Date.parse(begun))));
  if (!changed) return;
  const message = `The MCP server "${server.name}" was not started: it runs ${changed}, which this task has changed.`;
  throw new ForgeError('MCP_SERVER_UNAVAILABLE', message, { detail: 'It starts again once the change is applied.' });
}

function tell({ ledger, ref }: TaskRun, message: string): Promise<void> {
  return ledger.change(ref, (task) => task.emit({ type: 'notice', notice: 'mcpServer', message }));
}

/** The task's own, which is started the first time that it is asked for. */
async function ownInstance(run: TaskRun, record: TaskRecord, own: TaskServers, server: SavedServer): Promise<Instance> {
  const known = own.instances.get(server.id);
  if (known) return known;
  const { row, project, plan } = record;
  const worktree = row.worktree && !row.worktree.inPlace ? row.worktree.root : null;
  const instance = new Instance(run, {
    caller: run.caller,
    server,
    taskId: row.id,
    projectId: row.projectId,
    worktree,
    // In place, only a server that the sandbox keeps to reading them is given the user's own files.
    ...(server.sandbox && !worktree && { checkout: project.path }),
    ...(worktree && { task: { scope: execScope(run, record), frozenFiles: plan?.grant.forbiddenFiles ?? [] } }),
  });
  own.instances.set(server.id, instance);
  try {
    await instance.ensure(() => refuseChangedCode(run, instance));
  } catch (error) {
    if (!run.signal.aborted) await tell(run, `${toErrorData(error).message} The task goes on without it.`);
  }
  return instance;
}

/** Every tool of the servers that the task may use, those that are switched off included. Starts what is not running. */
export async function taskTools(run: TaskRun): Promise<TaskTool[]> {
  const { store, ledger, policies, caller, ref } = run;
  const all = await store.transact(ref.tenant, readServers);
  if (all.length === 0) return [];
  const record = await ledger.read(ref);
  const { row, project } = record;
  const mayRun = (await policies.resolve(caller)).roles[caller.identity.role].allow.includes('command');
  if (!mayRun || project.trust !== 'commands' || !row.worktree || isEvaluation(run, record)) return [];

  const allowsNetwork = await allowsNetworkTools(run, caller, project.id);
  const servers = serversOf(all, project.id).flatMap((saved) => {
    const { enabled, networkTools } = serverSwitches(saved.switches, project.id);
    const networkAllowed = allowsNetwork && networkTools;
    return enabled && (networkAllowed || !isRemote(saved.definition.launch)) ? { saved, networkAllowed } : [];
  });
  run.signal.throwIfAborted();
  const own: TaskServers = ofTasks.get(ref.id) ?? { instances: new Map(), images: [] };
  ofTasks.set(ref.id, own);

  const listing = servers.map(async ({ saved, networkAllowed }) => {
    const instance = saved.definition.autoStart ? await ownInstance(run, record, own, saved) : started.get(saved.id);
    if (!instance) return [];
    return (await instance.listed()).map((tool) => {
      const { digest, destructive, network } = tool;
      const facts = { kind: 'mcp', name: `${saved.name}/${tool.name}`, digest, destructive, network } as const;
      const effect = { ...facts, ...toolSwitches(saved.switches, project.id, tool), networkAllowed };
      return { server: saved.name, tool, saved, instance, effect };
    });
  });
  return withNames((await unlessStopped(run, Promise.all(listing))).flat());
}

export async function findOffers(run: TaskRun, thread: string): Promise<ToolOffer[]> {
  const { store, ref } = run;
  const tools = (await taskTools(run)).filter(isUsable);
  if (tools.length === 0) return [];
  const where = { taskId: ref.id, thread, name: LOOK_UP, state: 'finished' } as const;
  const lookUps = await store.transact(ref.tenant, ({ toolCalls }) =>
    toolCalls.find(where, { order: { startedAt: 'DESC' }, take: REMEMBERED_LOOK_UPS }),
  );
  const queries = lookUps.map((call) => parseObject(call.arguments).query).filter((query) => typeof query === 'string');
  return [...offersOf(tools, queries), ...compactOffersOf(tools, queries)];
}
