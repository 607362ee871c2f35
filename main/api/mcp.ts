import type { McpServer } from '@shared/domain/mcp';
import { ForgeError } from '@shared/errors';
import { activityOf } from '../mcp/activity';
import { emptyLibrary } from '../mcp/catalog';
import { draftsOf, readRepository, readSource } from '../mcp/importing';
import { belongsToPlugin, removeServers, saveServers } from '../mcp/manage';
import { readPick, requireTool, startServer, tryCall } from '../mcp/own-use';
import type { Placement } from '../mcp/placement';
import { catalogOf, presentServer, presentTools } from '../mcp/present';
import { started, stopInTasks, stopStarted } from '../mcp/running';
import { findServer, readServers, type SavedServer, serversOf, writeServers } from '../mcp/saved';
import { awaitSignIn, beginSignIn, cancelSignIn, signOut } from '../mcp/sign-in';
import { serverSwitches, type SwitchChanges, withChanges } from '../mcp/switches';
import { getProject } from '../projects/projects';
import { pageAt } from '../store/paging';
import type { HandlerFactory } from './context';

interface Named {
  name: string;
  projectId?: string;
}

const recordOf = (values: { name: string; text: string }[]): Record<string, string> =>
  Object.fromEntries(values.map(({ name, text }) => [name, text]));

export const mcpHandlers: HandlerFactory<'mcp'> = (services, caller) => {
  const { store, supervisor, dataFolder } = services;
  const { tenant } = caller.identity;

  function readAll(projectId: string | undefined): Promise<SavedServer[]> {
    return store.transact(tenant, async (tables) => {
      if (projectId !== undefined) await getProject(tables, projectId);
      return readServers(tables);
    });
  }
  const find = async ({ name, projectId }: Named): Promise<SavedServer> =>
    findServer(await readAll(projectId), name, projectId);
  const present = async (server: SavedServer, projectId?: string): Promise<McpServer> =>
    presentServer(server, await catalogOf(dataFolder, tenant, server), projectId);
  const get = async (named: Named): Promise<McpServer> => present(await find(named), named.projectId);

  async function setSwitches({ name, projectId, ...changes }: Named & SwitchChanges): Promise<McpServer> {
    const server = await find({ name, projectId });
    const catalog = await catalogOf(dataFolder, tenant, server);
    if (changes.tool !== undefined) requireTool(server, catalog?.tools ?? [], changes.tool);
    if (changes.tool !== undefined && changes.networkTools !== undefined)
      throw new ForgeError('INVALID_INPUT', 'Network tools are allowed or forbidden for a whole server.', {
        detail: 'Name no tool.',
      });
    if (changes.approval === 'never' && !catalog) {
      throw new ForgeError('INVALID_INPUT', `The tools of "${server.name}" are not known yet.`, {
        detail: 'Start it once, so that you can see what would run unasked.',
      });
    }
    const changed = await store.transact(tenant, async (tables) => {
      const all = await readServers(tables);
      const saved = findServer(all, name, projectId);
      saved.switches = withChanges(saved.switches, projectId ?? null, catalog?.tools ?? [], changes);
      await writeServers(tables, all);
      return saved;
    });
    // A sandbox gets its network as it starts.
    const isCutAlike = ({ server: { sandbox, switches }, projectId: id }: Placement): boolean =>
      !sandbox || serverSwitches(switches, id).networkTools === serverSwitches(changed.switches, id).networkTools;
    const users = started.get(changed.id);
    if (users && !isCutAlike(users.placement)) await stopStarted(changed);
    await stopInTasks(
      changed.id,
      ({ placement }) => serverSwitches(changed.switches, placement.projectId).enabled && isCutAlike(placement),
    );
    return present(changed, projectId);
  }

  return {
    'mcp.list': async ({ projectId, offset = 0 }) => {
      const servers = serversOf(await readAll(projectId), projectId).map((server) => present(server, projectId));
      const { items, next } = pageAt(await Promise.all(servers), offset);
      return { servers: items, next };
    },
    'mcp.get': get,
    'mcp.save': async ({ secrets = [], ...draft }) => {
      await saveServers(services, caller, [{ ...draft, secrets, origin: null }]);
      return get({ name: draft.name });
    },
    'mcp.setSecrets': async ({ secrets, ...named }) => {
      const { name, definition, origin } = await find(named);
      await saveServers(services, caller, [{ name, definition, origin, secrets, replaces: name }]);
      return get(named);
    },
    'mcp.setSandbox': async ({ sandbox, ...named }) => {
      const { name, definition, origin } = await find(named);
      await saveServers(services, caller, [{ name, definition, origin, secrets: [], replaces: name, sandbox }]);
      return get(named);
    },
    'mcp.remove': async ({ name, projectId }) => {
      await removeServers(services, tenant, (all) => {
        const server = findServer(all, name, projectId);
        if (server.plugin) throw belongsToPlugin(server.name, server.plugin.name);
        return [server];
      });
      return null;
    },
    'mcp.setSwitches': setSwitches,

    'mcp.signIn': async (named) => ({ url: await beginSignIn(services, caller, await find(named), named.projectId) }),
    'mcp.awaitSignIn': async (named) => awaitSignIn(services, await find(named)).then(() => get(named)),
    'mcp.finishSignIn': async ({ text, ...named }) =>
      awaitSignIn(services, await find(named), text).then(() => get(named)),
    'mcp.cancelSignIn': async (named) => cancelSignIn(services, await find(named)).then(() => get(named)),
    'mcp.signOut': async (named) => ({ revoked: await signOut(services, caller, await find(named), named.projectId) }),

    'mcp.start': async (named) => {
      await startServer(services, caller, await find(named), named.projectId);
      return get(named);
    },
    'mcp.stop': async (named) => {
      const server = await find(named);
      await stopStarted(server);
      activityOf(server).error = null;
      return present(server, named.projectId);
    },
    'mcp.tools': async ({ offset = 0, ...named }) => {
      const server = await find(named);
      const { items, next } = pageAt(
        presentTools(server, await catalogOf(dataFolder, tenant, server), named.projectId),
        offset,
      );
      return { tools: items, next };
    },
    'mcp.activity': async (named) => {
      const { calls, log } = activityOf(await find(named));
      return { calls, log };
    },
    'mcp.call': async (request) => tryCall(services, caller, await find(request), request),

    'mcp.library': async (named) => (await catalogOf(dataFolder, tenant, await find(named)))?.library ?? emptyLibrary,
    'mcp.readResource': async ({ uri, values, ...named }) =>
      readPick(services, caller, await find(named), { uri, values: values && recordOf(values) }, named.projectId),
    'mcp.getPrompt': async ({ prompt, values, ...named }) => {
      const pick = { prompt, values: recordOf(values) };
      return readPick(services, caller, await find(named), pick, named.projectId);
    },

    'mcp.findSources': async () => ({
      sources: await supervisor.exec(null).call('mcpFindConfigurations', { env: caller.commandEnv }),
    }),
    'mcp.preview': async ({ source }) => ({
      servers: (await readSource(services, caller, source)).map(({ candidate }) => candidate),
    }),
    'mcp.import': async ({ source, digests }) => {
      const saved = await saveServers(services, caller, draftsOf(await readSource(services, caller, source), digests));
      return { saved: saved.map(({ name }) => name) };
    },
    'mcp.offered': async ({ projectId }) => {
      const { found, errors } = await readRepository(services, caller, projectId);
      return { servers: found.map(({ candidate }) => candidate), errors };
    },
    'mcp.accept': async ({ projectId, digest }) => {
      const { found } = await readRepository(services, caller, projectId);
      const [server] = await saveServers(services, caller, draftsOf(found, [digest]));
      return get({ name: server?.name ?? '', projectId });
    },
  };
};
