import path from 'node:path';
import { defaultAccess } from '@shared/domain/access';
import type { Caller } from '@shared/domain/caller';
import type { McpLaunch } from '@shared/domain/mcp';
import { describeLaunch } from '@shared/domain/mcp-launch';
import { ForgeError } from '@shared/errors';
import { isLoopback } from '@shared/node/loopback';
import type { McpConnectParams } from '@shared/workers/exec-mcp';
import { recordDeparture } from '../audit/departures';
import { classifyCommand } from '../gate/commands/classify';
import { findForbidding } from '../gate/commands/matching';
import { keychain } from '../models/keychain';
import { copyFolder, readPlugins } from '../plugins/saved';
import { getProject } from '../projects/projects';
import type { Services } from '../services';
import { isNetworkClosed } from '../settings';
import { requireUnconfined } from '../tenants/reach';
import { confinementFor, describeConfinement } from './confinement';
import { fillIn, requireAddress } from './definition';
import type { Listener } from './host';
import { type Placement, rootOf } from './placement';
import { folderOf, launchDigestOf, type SavedServer } from './saved';

export { type Placement, placeOf } from './placement';

/** The launchers of most servers would otherwise ask their registries at each start. */
const offlineVariables = { npm_config_offline: 'true', UV_OFFLINE: '1', PIP_NO_INDEX: '1' };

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

/** The settings hold for a connection that is already open, as offline mode does. */
export function announcerFor(services: Services, { caller, taskId, projectId }: Placement): Listener['announce'] {
  return async (departure) => {
    const offline = !(await allowsNetworkTools(services, caller, projectId));
    const sender = { caller: { ...caller, offline }, runId: taskId, action: 'request.mcp' } as const;
    return recordDeparture(services, sender, { ...departure, files: [], commandOutput: false });
  };
}

/** With its variables and secrets in place. */
export async function fillLaunch(
  services: Services,
  { caller, server, worktree, checkout }: Placement,
): Promise<{ launch: McpLaunch; folder: string }> {
  const { redactor, dataFolder } = services;
  // Here, so that it holds for a restart too.
  await trustedCheckout(services, caller, server);
  const folder = worktree ?? checkout ?? path.join(folderOf(dataFolder, caller.identity.tenant, server), 'work');
  const launch = fillIn(server.name, server.definition.launch, {
    variables: { ...caller.commandEnv, ...caller.variables },
    secrets: await readSecrets(server),
    workspace: folder,
    onSecret: (value) => redactor.remember(value),
  });
  return { launch, folder };
}

async function requireIntactPlugin(
  { store, supervisor, dataFolder }: Services,
  { caller, server, taskId }: Placement,
): Promise<void> {
  const { tenant } = caller.identity;
  const plugin =
    server.plugin && (await store.transact(tenant, readPlugins)).find(({ id }) => id === server.plugin?.id);
  if (plugin)
    await supervisor.exec(taskId).call('pluginRequireIntact', { copy: copyFolder(dataFolder, tenant, plugin.copyId) });
}

/** Refuses a start that is not allowed, and puts every other on record before it happens. */
export async function prepareLaunch(
  services: Services,
  placement: Placement,
): Promise<Omit<McpConnectParams, 'key' | 'isLegacy'>> {
  const { audit, policies } = services;
  const { caller, server, taskId, projectId } = placement;
  const { name, definition } = server;
  if (definition.launch.transport !== 'http') requireUnconfined(services, caller);
  const { launch, folder } = await fillLaunch(services, placement);
  const allowsNetwork = await allowsNetworkTools(services, caller, projectId);
  let refusal: string | false | undefined;
  if (launch.transport === 'http') {
    requireAddress(launch.url);
    refusal = isRemote(launch) && !allowsNetwork && 'it is on another machine, and the settings close the network';
  } else {
    await requireIntactPlugin(services, placement);
    const { layers } = classifyCommand({ program: launch.command, args: launch.args });
    const line = findForbidding((await policies.resolve(caller)).denyShell, layers);
    refusal = line && `the policy forbids "${line}"`;
  }
  const sandbox = await confinementFor(services, placement, allowsNetwork);
  await audit.record(caller.identity, {
    runId: taskId,
    action: 'tool.mcpStart',
    resource: `${name}: ${describeLaunch(definition.launch)}`,
    decision: refusal ? 'deny' : 'allow',
    reason: refusal || (launch.transport === 'stdio' ? `${describeConfinement(sandbox)}, in ${folder}` : ''),
  });
  if (refusal) throw new ForgeError('MCP_SERVER_UNAVAILABLE', `The MCP server "${name}" was not started: ${refusal}.`);

  const env = { ...caller.commandEnv, ...(!allowsNetwork && offlineVariables) };
  const root = isRemote(launch) ? null : rootOf(placement);
  return { name, launch, folder, root, env, sandbox, proxy: caller.proxy, launchDigest: launchDigestOf(server) };
}
