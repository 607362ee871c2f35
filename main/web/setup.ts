import type { BrokerProtocol } from '@shared/api';
import type { SearchDraft } from '@shared/api/web';
import { DEFAULT_KEY_VARIABLE } from '@shared/domain/model-terms';
import { BRAVE_URL } from '@shared/domain/web-terms';
import { ForgeError } from '@shared/errors';
import { isAddressEntry, parseWebUrl } from '@shared/node/address-rules';
import type { Params } from '@shared/rpc/peer';
import { checkedVariable } from '../models/fields';
import { forgetSecrets, type KeepSecret, withNewSecrets } from '../models/profile-secrets';
import type { Services } from '../services';
import { updateSettings } from '../settings';
import { withoutKeychain } from './requests';
import { readWebSetup, type SavedSearch, webAccounts, writeWebSetup } from './saved';

function checkedHost(given: string): string {
  const entry = given.trim().toLowerCase();
  if (isAddressEntry(entry)) return entry;
  throw new ForgeError('INVALID_INPUT', `"${given}" is not a host or a range of addresses.`, {
    detail: 'Write localhost:3000, wiki.corp, *.corp.example or 10.0.0.0/8, with no URL around it.',
  });
}

/** The service's own address is enough: the usual path is added to it. */
function endpointOf({ provider, url: given }: SearchDraft): URL {
  const url = parseWebUrl(given?.trim() || (provider === 'brave' ? BRAVE_URL : ''));
  const folder = url.pathname.replace(/\/+$/, '');
  if (provider === 'brave') url.pathname = folder || new URL(BRAVE_URL).pathname;
  else url.pathname = folder.endsWith('/search') ? folder : `${folder}/search`;
  // A query could hold a key, and this is stored as plain text.
  return new URL(url.origin + url.pathname);
}

async function keyOf(
  { apiKey, keyVariable }: SearchDraft,
  kept: SavedSearch | null,
  keep: KeepSecret,
): Promise<Pick<SavedSearch, 'keychainAccount' | 'keyVariable'>> {
  if (apiKey && keyVariable) throw new ForgeError('INVALID_INPUT', 'Give a key or a variable, and not both.');
  if (apiKey) return { keychainAccount: await keep(apiKey.trim()).catch(withoutKeychain) };
  if (!keyVariable)
    return apiKey === null ? {} : { keychainAccount: kept?.keychainAccount, keyVariable: kept?.keyVariable };
  const name = checkedVariable(keyVariable);
  if (name === DEFAULT_KEY_VARIABLE) throw new ForgeError('INVALID_INPUT', `${name} is for the model's key.`);
  return { keyVariable: name };
}

async function searchOf(draft: SearchDraft, former: SavedSearch | null, keep: KeepSecret): Promise<SavedSearch> {
  const { href, origin } = endpointOf(draft);
  // A key goes only where it was given for.
  const isSameService = former?.provider === draft.provider && new URL(former.url).origin === origin;
  const key = await keyOf(draft, isSameService ? former : null, keep);
  if (draft.provider === 'brave' && !key.keychainAccount && !key.keyVariable)
    throw new ForgeError('INVALID_INPUT', 'Brave Search needs a key.', {
      detail: 'Give one for the keychain, or name the variable that holds it.',
    });
  return { provider: draft.provider, url: href, ...key };
}

export async function setUpWeb(
  { store, redactor }: Services,
  tenant: string,
  { enabled, search: draft, privateHosts: hosts }: Params<BrokerProtocol, 'web.setup'>,
): Promise<void> {
  redactor.remember(draft?.apiKey);
  const privateHosts = hosts && [...new Set(hosts.map(checkedHost))];
  const former = await store.transact(tenant, readWebSetup);
  const unused = await withNewSecrets(async (keep) => {
    const search = draft && (await searchOf(draft, former.search, keep));
    return store.transact(tenant, async (tables) => {
      const saved = await readWebSetup(tables);
      const setup = {
        search: search === undefined ? saved.search : search,
        privateHosts: privateHosts ?? saved.privateHosts,
      };
      await writeWebSetup(tables, setup);
      if (enabled !== undefined) await updateSettings(tables, { webTools: enabled ? 'on' : 'off' });
      return webAccounts(saved).filter((account) => !webAccounts(setup).includes(account));
    });
  });
  await forgetSecrets(unused);
}
