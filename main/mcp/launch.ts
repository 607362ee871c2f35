import path from 'node:path';
import { defaultAccess } from '@shared/domain/access';
import type { Caller } from '@shared/domain/caller';
import type { McpLaunch } from '@shared/domain/mcp';
import { describeLaunch } from '@shared/domain/mcp-launch';
import type { McpPlace } from '@shared/domain/mcp-terms';
import { ForgeError } from '@shared/errors';
import { isLoopback } from '@shared/node/loopback';
import type { McpConnectParams } from '@shared/workers/exec-mcp';
import { classifyCommand } from '../gate/commands/classify';
import { findForbidding } from '../gate/commands/matching';
import { keychain } from '../models/keychain';
import { getProject } from '../projects/projects';
import type { Services } from '../services';
import { isNetworkClosed } from '../settings';
import { fillIn, requireAddress } from './definition';
import { digestOf, folderOf, type SavedServer } from './saved';

/** For whom a server runs, and where. */
export interface Placement {
  caller: Caller;
  server: SavedServer;
  /** Null for the one that the user starts, which lives in the shared worker. */
  taskId: string | null;
  /** The task's, or the one whose repository the server is from. */
  projectId?: string;
  /** The only folder that is ever given as a root. */
  worktree: string | null;
  /** For the user's start of a repository's server, whose command is relative to that. */
  checkout?: string;
}

/** The launchers of most servers would otherwise ask their registries at each start. */
const offlineVariables = { npm_config_offline: 'true', UV_OFFLINE: '1', PIP_NO_INDEX: '1' };

export function placeOf({ server, worktree }: Placement): McpPlace {
  if (server.definition.launch.transport === 'http') return 'address';
  return worktree ? 'worktree' : 'ownFolder';
}

/** An address that cannot be read yet, for a variable anywhere but in its port, counts as far away. */
export function isRemote(launch: McpLaunch): boolean {
  if (launch.transport !== 'http') return false;
  return !isLoopback(URL.parse(launch.url.replace(/:\$\{[^{}]+\}(?=\/|$)/, ':1'))?.hostname ?? '');
}

/** A repository's server is that repository's code. Returns the project's folder; nothing for the user's own server. */
export async function trustedCheckout(
  { store }: Services,
  { identity }: Caller,
  { origin }: SavedServer,
): Promise<string | undefined> {
  if (!origin) return undefined;
  const project = await store.transact(identity.tenant, (tables) => getProject(tables, origin.projectId));
  if (project.trust === 'commands') return project.path;
  throw new ForgeError('PROJECT_NOT_TRUSTED', "A repository's MCP server runs only where commands are trusted.", {
    detail: 'Trust the project for commands: "forgepilot trust commands".',
    recoverable: true,
  });
}

/** Whether offline mode, the privacy settings and the project's access leave the network open. */
export async function allowsNetworkTools(
  { store }: Services,
  caller: Caller,
  id: string | undefined,
): Promise<boolean> {
  const project = id ? await store.transact(caller.identity.tenant, ({ projects }) => projects.first({ id })) : null;
  return !(await isNetworkClosed(store, caller, project?.access ?? defaultAccess));
}

async function readSecrets({ secrets }: SavedServer): Promise<Map<string, string>> {
  const values = new Map<string, string>();
  for (const { name, account } of secrets) {
    const value = await keychain.read(account);
    if (value !== null) values.set(name, value);
  }
  return values;
}

/** Refuses a start that is not allowed, and puts every other on record before it happens. */
export async function prepareLaunch(
  services: Services,
  { caller, server, taskId, projectId, worktree, checkout }: Placement,
): Promise<Omit<McpConnectParams, 'key' | 'isLegacy'>> {
  const { audit, policies, redactor, dataFolder } = services;
  const { name, definition } = server;
  // Here, so that it holds for a restart too.
  await trustedCheckout(services, caller, server);
  const folder = worktree ?? checkout ?? path.join(folderOf(dataFolder, caller.identity.tenant, server), 'work');
  const launch = fillIn(name, definition.launch, {
    variables: { ...caller.commandEnv, ...caller.variables },
    secrets: await readSecrets(server),
    workspace: folder,
    onSecret: (value) => redactor.remember(value),
  });

  const allowsNetwork = await allowsNetworkTools(services, caller, projectId);
  let refusal: string | false | undefined;
  if (launch.transport === 'http') {
    requireAddress(launch.url);
    refusal = isRemote(launch) && !allowsNetwork && 'it is on another machine, and the settings close the network';
  } else {
    const { layers } = classifyCommand({ program: launch.command, args: launch.args });
    const line = findForbidding((await policies.resolve(caller)).denyShell, layers);
    refusal = line && `the policy forbids "${line}"`;
  }
  await audit.record(caller.identity, {
    runId: taskId,
    action: 'tool.mcpStart',
    resource: `${name}: ${describeLaunch(definition.launch)}`,
    decision: refusal ? 'deny' : 'allow',
    reason: refusal || (launch.transport === 'stdio' ? `unconfined, in ${folder}` : ''),
  });
  if (refusal) throw new ForgeError('MCP_SERVER_UNAVAILABLE', `The MCP server "${name}" was not started: ${refusal}.`);

  const env = { ...caller.commandEnv, ...(!allowsNetwork && offlineVariables) };
  const root = isRemote(launch) ? null : worktree;
  return { name, launch, folder, root, env, proxy: caller.proxy, launchDigest: digestOf(definition.launch) };
}
