// What a sign-in has granted. All of it is in the keychain, and a saved server only says where.
import { ForgeError } from '@shared/errors';
import type { McpGrant } from '@shared/workers/exec-mcp';
import { KeyedQueue } from '../keyed-queue';
import { keychain } from '../models/keychain';
import { forgetSecrets, withNewSecrets } from '../models/profile-secrets';
import type { Services } from '../services';
import { readServers, type SavedServer, writeServers } from './saved';

/** An entry of Windows' keychain holds 1,280 characters, which many a token exceeds. */
const pieces = /[^]{1,1200}/g;
const MAX_GRANT_LENGTH = 24_000;

/** By the server's id, so that a request does not wait for the keychain. */
const known = new Map<string, { accounts: string; grant: McpGrant }>();
const turns = new KeyedQueue();

/** One change of a server's grant at a time: a refresh token that is used twice can end the whole grant. */
export function inGrantTurn<Value>({ id }: SavedServer, work: () => Promise<Value>): Promise<Value> {
  return turns.run(id, work);
}

export function forgetGrant({ id }: SavedServer): void {
  known.delete(id);
}

function remember({ redactor }: Services, id: string, accounts: string[], grant: McpGrant): McpGrant {
  for (const secret of [grant.accessToken, grant.refreshToken, grant.client.client_secret]) redactor.remember(secret);
  known.set(id, { accounts: accounts.join(), grant });
  return grant;
}

export async function readGrant(services: Services, tenant: string, { id }: SavedServer): Promise<McpGrant | null> {
  const accounts = (await services.store.transact(tenant, readServers)).find((server) => server.id === id)?.grant;
  if (!accounts) return null;
  const held = known.get(id);
  if (held?.accounts === accounts.join()) return held.grant;
  const texts = await Promise.all(accounts.map((account) => keychain.read(account)));
  return texts.includes(null) ? null : remember(services, id, accounts, JSON.parse(texts.join('')) as McpGrant);
}

export async function writeGrant(
  services: Services,
  tenant: string,
  { id, name }: SavedServer,
  grant: McpGrant | null,
): Promise<void> {
  const text = grant ? JSON.stringify(grant) : '';
  if (text.length > MAX_GRANT_LENGTH)
    throw new ForgeError('QUOTA_EXCEEDED', `The tokens of "${name}" are longer than ${MAX_GRANT_LENGTH} characters.`);
  const accounts: string[] = [];
  const former = await withNewSecrets(async (keep) => {
    for (const piece of text.match(pieces) ?? []) accounts.push(await keep(piece));
    return services.store.transact(tenant, async (tables) => {
      const all = await readServers(tables);
      const server = all.find((saved) => saved.id === id);
      if (!server) throw new ForgeError('INVALID_INPUT', `There is no MCP server "${name}".`);
      const replaced = server.grant ?? [];
      server.grant = grant ? accounts : undefined;
      await writeServers(tables, all);
      return replaced;
    });
  });
  if (grant) remember(services, id, accounts, grant);
  else known.delete(id);
  await forgetSecrets(former);
}
