// The user's changes to the saved servers.
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Caller } from '@shared/domain/caller';
import type { McpDefinition, McpSandbox } from '@shared/domain/mcp';
import { describeLaunch, maySignIn, pairsOf, secretsNamedBy } from '@shared/domain/mcp-launch';
import { ForgeError, hasCode } from '@shared/errors';
import { forgetSecrets, withNewSecrets } from '../models/profile-secrets';
import type { Services } from '../services';
import type { Tables } from '../store/store';
import { activities } from './activity';
import { removeServerFolder } from './catalog';
import { checkedSandbox } from './confinement';
import { requireValid, type Secret, separateSecrets } from './definition';
import { forgetGrant } from './grants';
import { stopInTasks, stopStarted } from './running';
import { digestOf, findServer, folderOf, isSameName, readServers, type SavedServer, writeServers } from './saved';
import { cancelSignIn } from './sign-in';

export interface Draft {
  name: string;
  definition: McpDefinition;
  origin: SavedServer['origin'];
  /** With it, the server takes the place of that plugin's own of its name, and of no other. */
  plugin?: SavedServer['plugin'];
  secrets: Secret[];
  /** The name of the server whose place it takes, if there is one. */
  replaces?: string;
  startsDisabled?: boolean;
  /** Without it, the server keeps the one that it has. */
  sandbox?: McpSandbox;
}

const accountsOf = (servers: SavedServer[]): string[] =>
  servers.flatMap(({ secrets, grant = [] }) => [...secrets.map(({ account }) => account), ...grant]);

function withoutKeychain(error: unknown): never {
  if (!hasCode(error, 'KEYCHAIN_UNAVAILABLE')) throw error;
  throw new ForgeError('KEYCHAIN_UNAVAILABLE', 'The server has a secret, and there is no keychain, or it is locked.', {
    detail:
      'Nothing was saved. Unlock it or, on Linux, start a Secret Service such as GNOME Keyring. ' +
      'Or write ${NAME} in the place of the secret, and set that variable where you run ForgePilot.',
    recoverable: true,
  });
}

export function belongsToPlugin(server: string, plugin: string): ForgeError {
  return new ForgeError('INVALID_INPUT', `The MCP server "${server}" belongs to the plugin "${plugin}".`, {
    detail: 'Switch the server off, or update or remove the plugin.',
  });
}

function findFormer(peers: SavedServer[], draft: Draft): SavedServer | undefined {
  const { name, definition, origin, plugin, replaces } = draft;
  if (plugin) return peers.find((server) => server.plugin?.id === plugin.id && isSameName(server.name, name));
  const former = replaces === undefined ? undefined : findServer(peers, replaces, origin?.projectId);
  if (former?.plugin && !isDeepStrictEqual([former.name, former.definition.launch], [name, definition.launch]))
    throw belongsToPlugin(former.name, former.plugin.name);
  return former;
}

function sandboxOf({ definition, sandbox }: Draft, former: SavedServer | undefined): McpSandbox | undefined {
  if (definition.launch.transport === 'stdio') return sandbox ? checkedSandbox(sandbox) : former?.sandbox;
  if (!sandbox) return undefined;
  throw new ForgeError('INVALID_INPUT', 'Only a local server can have a sandbox level.');
}

/** A sign-in is to one address, as one client. */
function grantOf({ definition }: Draft, former: SavedServer | undefined): SavedServer['grant'] {
  const [now, before] = [definition, former?.definition].map((given) =>
    given?.launch.transport === 'http' && maySignIn(given.launch)
      ? [given.launch.url, given.launch.oauth?.clientId]
      : null,
  );
  return isDeepStrictEqual(now, before) ? former?.grant : undefined;
}

function place(all: SavedServer[], draft: Draft, newSecrets: SavedServer['secrets']): SavedServer {
  const { name, definition, origin, startsDisabled } = draft;
  const peers = all.filter((server) => server.origin?.projectId === origin?.projectId);
  const former = findFormer(peers, draft);
  if (peers.some((server) => server !== former && isSameName(server.name, name))) {
    throw new ForgeError('INVALID_INPUT', `There is already an MCP server "${name}".`, {
      detail: 'Choose another name, or change that one.',
    });
  }
  const held = [...newSecrets, ...(former?.secrets ?? [])];
  const secrets = secretsNamedBy(definition).flatMap((wanted) => held.find((secret) => secret.name === wanted) ?? []);
  const switches = former?.switches ?? (startsDisabled ? [{ projectId: null, enabled: false, tools: [] }] : []);
  const plugin = draft.plugin ?? former?.plugin;
  const [sandbox, grant] = [sandboxOf(draft, former), grantOf(draft, former)];
  return { id: former?.id ?? randomUUID(), name, definition, origin, plugin, secrets, switches, sandbox, grant };
}

/** All or none, `together` included. What runs of a server whose launch, secrets or sandbox have changed is stopped. */
export async function saveServers(
  services: Services,
  caller: Caller,
  given: Draft[],
  together?: (tables: Tables) => Promise<void>,
): Promise<SavedServer[]> {
  const { store, audit, redactor } = services;
  const drafts = given.map((draft) => {
    requireValid(draft.name, draft.definition);
    const { definition, secrets } = separateSecrets(draft.definition);
    const unnamed = draft.secrets.find(({ name }) => !secretsNamedBy(definition).includes(name));
    if (unnamed) {
      throw new ForgeError('INVALID_INPUT', `The server names no secret "${unnamed.name}".`, {
        detail: `Write \${input:${unnamed.name}} where it belongs.`,
      });
    }
    return { ...draft, definition, secrets: [...secrets, ...draft.secrets] };
  });

  const { before, after, saved } = await withNewSecrets(async (keep) => {
    const kept = new Map<Draft, SavedServer['secrets']>(drafts.map((draft) => [draft, []]));
    for (const [draft, accounts] of kept) {
      for (const { name, secret } of draft.secrets) {
        redactor.remember(secret);
        accounts.push({ name, account: await keep(secret).catch(withoutKeychain) });
      }
    }
    return store.transact(caller.identity.tenant, async (tables) => {
      const before = await readServers(tables);
      let after = before;
      const saved = [...kept].map(([draft, accounts]) => {
        const server = place(after, draft, accounts);
        after = [...after.filter(({ id }) => id !== server.id), server];
        return server;
      });
      await writeServers(tables, after);
      await together?.(tables);
      return { before, after, saved };
    });
  });
  await forgetSecrets(accountsOf(before).filter((account) => !accountsOf(after).includes(account)));

  const essenceOf = (server?: SavedServer): string =>
    digestOf([server?.name, server?.definition.launch, server?.secrets, server?.sandbox]);
  for (const server of saved) {
    const { id, name, definition } = server;
    const isSame = essenceOf(server) === essenceOf(before.find((former) => former.id === id));
    if (!isSame) activities.delete(id);
    await Promise.all([
      isSame || cancelSignIn(services, server),
      isSame || stopStarted(server),
      stopInTasks(id, () => isSame && definition.autoStart),
    ]);
    const reason = JSON.stringify({
      launch: describeLaunch(definition.launch),
      sets: pairsOf(definition.launch).map((pair) => pair.name),
      sandbox: server.sandbox,
    });
    await audit.record(caller.identity, {
      runId: null,
      action: 'mcp.saved',
      resource: name,
      decision: 'allow',
      reason,
    });
  }
  return saved;
}

/** With all that is kept of them: their processes, secrets, switches and folders. */
export async function removeServers(
  services: Services,
  tenant: string,
  choose: (all: SavedServer[]) => SavedServer[],
): Promise<void> {
  const { store, dataFolder } = services;
  const removed = await store.transact(tenant, async (tables) => {
    const all = await readServers(tables);
    const chosen = choose(all);
    await writeServers(
      tables,
      all.filter((server) => !chosen.includes(server)),
    );
    return chosen;
  });
  await forgetSecrets(accountsOf(removed));
  for (const server of removed) {
    await Promise.all([cancelSignIn(services, server), stopStarted(server), stopInTasks(server.id)]);
    forgetGrant(server);
    activities.delete(server.id);
    await removeServerFolder(folderOf(dataFolder, tenant, server));
  }
}

/** All of a tenant's servers, or those accepted from one project's repository. */
export function forgetMcp(services: Services, tenant: string, projectId?: string): Promise<void> {
  return removeServers(services, tenant, (all) =>
    all.filter(({ origin }) => !projectId || origin?.projectId === projectId),
  );
}
