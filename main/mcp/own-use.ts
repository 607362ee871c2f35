// The user's own use of a server, outside any task.
import type { Caller } from '@shared/domain/caller';
import type { McpTool } from '@shared/domain/mcp';
import { ForgeError } from '@shared/errors';
import type { McpPick } from '@shared/workers/exec-mcp';
import { getProject } from '../projects/projects';
import type { Services } from '../services';
import { parseMcpArguments } from './calls';
import { Instance } from './instance';
import { allowsNetworkTools, isRemote, trustedCheckout } from './launch';
import type { Placement } from './placement';
import { started } from './running';
import type { SavedServer } from './saved';
import { serverSwitches } from './switches';

/**
 * A repository's server runs in its checkout. A confined one can read that of the project in which it is started, unless
 * the tasks of every project share it.
 */
async function findCheckout(
  services: Services,
  caller: Caller,
  server: SavedServer,
  id: string | undefined,
): Promise<Pick<Placement, 'projectId' | 'checkout'>> {
  const { origin, sandbox, definition } = server;
  if (origin) return { projectId: origin.projectId, checkout: await trustedCheckout(services, caller, server) };
  if (!id || !sandbox || !definition.autoStart) return {};
  const { trust, path } = await services.store.transact(caller.identity.tenant, (tables) => getProject(tables, id));
  return trust === 'commands' ? { projectId: id, checkout: path } : {};
}

export async function startServer(
  services: Services,
  caller: Caller,
  server: SavedServer,
  projectId?: string,
): Promise<Instance> {
  const where = await findCheckout(services, caller, server, projectId);
  const former = started.get(server.id);
  const instance = new Instance(services, { caller, server, taskId: null, worktree: null, ...where });
  started.set(server.id, instance);
  await instance.ensure(async () => former?.stop());
  return instance;
}

async function requireNetwork(
  services: Services,
  caller: Caller,
  server: SavedServer,
  projectId: string | undefined,
  what: string,
): Promise<void> {
  const { networkTools } = serverSwitches(server.switches, projectId);
  if (networkTools && (await allowsNetworkTools(services, caller, projectId))) return;
  throw new ForgeError('MCP_TOOL_DENIED', `${what} uses the network, and such tools are forbidden.`, {
    detail: 'Look at offline mode, the setting "networkTools", and the switches of the project and the server.',
  });
}

/** One that runs may have been started by another caller, or for another project, whose network was open. */
async function runningServer(
  services: Services,
  caller: Caller,
  server: SavedServer,
  projectId: string | undefined,
): Promise<Instance> {
  if (isRemote(server.definition.launch)) await requireNetwork(services, caller, server, projectId, server.name);
  const { checkout } = await findCheckout(services, caller, server, projectId);
  const instance = started.get(server.id);
  if (!instance || instance.state === 'failed' || instance.placement.checkout !== checkout)
    return startServer(services, caller, server, projectId);
  await instance.ensure();
  return instance;
}

export function requireTool(server: SavedServer, tools: McpTool[], name: string): McpTool {
  const tool = tools.find((listed) => listed.name === name);
  if (tool) return tool;
  throw new ForgeError('INVALID_INPUT', `The MCP server "${server.name}" has listed no tool "${name}".`, {
    detail: `"forgepilot mcp start ${server.name}" lists them anew, and "forgepilot mcp show ${server.name}" shows them.`,
  });
}

/** A tool that is switched off for tasks can be tried. What the user has forbidden for the network stays forbidden. */
export async function tryCall(
  services: Services,
  caller: Caller,
  server: SavedServer,
  { tool: name, text, projectId }: { tool: string; text: string; projectId?: string },
): Promise<{ text: string; isError: boolean; durationMs: number }> {
  const args = parseMcpArguments(name, text);
  const instance = await runningServer(services, caller, server, projectId);
  const { network } = requireTool(server, await instance.listed(), name);
  if (network) await requireNetwork(services, caller, server, projectId, `${server.name}/${name}`);
  const problem = await instance.check(name, args);
  if (problem)
    throw new ForgeError('INVALID_INPUT', `The arguments of ${name} are wrong: ${services.redactor.redact(problem)}.`, {
      detail: 'Nothing was sent.',
    });
  const request = { tool: name, args, timeoutSeconds: server.definition.timeoutSeconds };
  const { text: answer, isError, durationMs } = await instance.call(request, null);
  return { text: services.redactor.redact(answer), isError, durationMs };
}

/** A resource's text, or a prompt's with its arguments filled in. */
export async function readPick(
  services: Services,
  caller: Caller,
  server: SavedServer,
  pick: McpPick,
  projectId: string | undefined,
): Promise<{ text: string }> {
  const instance = await runningServer(services, caller, server, projectId);
  const outcome = await instance.read(pick, server.definition.timeoutSeconds);
  const text = services.redactor.redact(outcome.text);
  if (!outcome.isError) return { text };
  throw new ForgeError('MCP_TOOL_FAILED', `The MCP server "${server.name}" refused: ${text}.`);
}
