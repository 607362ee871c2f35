import type { Clearable, ModelDraft } from '@shared/api/models';
import type { Caller } from '@shared/domain/caller';
import { type ModelOptions, modelOptions, type ModelProfile } from '@shared/domain/model';
import { DEFAULT_KEY_VARIABLE } from '@shared/domain/model-terms';
import { readIndexSettings, updateIndexSettings } from '../search/settings';
import type { Store, Tables } from '../store/store';
import { getProfile, isLocal } from './connection';
import { checkedHeaders, checkedProxy, checkedSecret, checkedUrl, checkedVariable, invalid, tidyTags } from './fields';
import { accountsOf, forgetSecrets, type KeepSecret, storeHeaders, withNewSecrets } from './profile-secrets';
import { unassignProfile } from './routing-settings';
import type { ModelProfileRow } from './tables';

/** The router reads all of them for each turn, and a page shows them all. */
const MAX_PROFILES = 100;

export function presentProfile({
  keychainAccount,
  isDefault,
  options,
  headers,
  ...row
}: ModelProfileRow): ModelProfile {
  const shown = headers.map(({ keychainAccount, ...header }) => header);
  return { ...row, ...options, headers: shown, local: isLocal(row) };
}

export async function useProfile(tables: Tables, name: string): Promise<void> {
  await getProfile(tables, name);
  await tables.modelProfiles.update({}, { isDefault: false });
  await tables.modelProfiles.update({ name }, { isDefault: true });
}

export function profileName({ model }: ModelDraft, givenName?: string): string {
  return givenName?.trim() || model.trim();
}

/** The user agreed to send a project's code to one server, and not to whichever has the profile's name later. */
async function stopEmbeddingWith(tables: Tables, name: string): Promise<void> {
  for (const { id } of await tables.projects.find()) {
    if ((await readIndexSettings(tables, id)).embeddingProfile === name)
      await updateIndexSettings(tables, id, { embeddingProfile: null });
  }
}

function optionsOf(draft: ModelDraft): ModelOptions {
  const variable = draft.keyVariable && checkedVariable(draft.keyVariable);
  const tidy = {
    ...draft,
    keyVariable: variable === DEFAULT_KEY_VARIABLE ? undefined : variable,
    proxy: draft.proxy && checkedProxy(draft.proxy),
    tags: draft.tags?.length ? tidyTags(draft.tags) : undefined,
  };
  return Object.fromEntries(
    Object.entries(tidy).filter(([name, value]) => name in modelOptions && value !== undefined),
  );
}

type Kept = Pick<ModelProfileRow, 'keychainAccount' | 'headers'>;
type Fields = Omit<ModelProfileRow, 'name' | 'isDefault' | 'lastCheck' | 'createdAt'>;

/** A variable need not be set until the model is used. `kept` holds the secrets that the draft need not give again. */
async function fieldsOf(draft: ModelDraft, kept: Kept, keep: KeepSecret): Promise<Fields> {
  const [baseUrl, model, options] = [checkedUrl(draft.baseUrl), draft.model.trim(), optionsOf(draft)];
  if (!model) throw invalid('The model has no name.', 'Give the name that its server uses.');
  const fromEnvironment = Boolean(draft.keyFromEnvironment) || draft.keyVariable !== undefined;
  const apiKey = checkedSecret(draft.apiKey);
  const headers = await storeHeaders(checkedHeaders(draft.headers), kept.headers, keep);
  let keychainAccount = null;
  if (!fromEnvironment) keychainAccount = apiKey === null ? kept.keychainAccount : await keep(apiKey);
  const storedKey = keychainAccount === null ? 'none' : 'keychain';
  return {
    provider: draft.provider,
    baseUrl,
    model,
    keySource: fromEnvironment ? 'environment' : storedKey,
    keychainAccount,
    contextWindow: draft.contextWindow ?? null,
    prices: draft.prices ?? null,
    options,
    headers,
  };
}

/** Returns the accounts in the keychain that are no longer needed. */
async function putProfile(tables: Tables, row: Omit<ModelProfileRow, 'isDefault'>): Promise<string[]> {
  const { modelProfiles } = tables;
  const { name } = row;
  const former = await modelProfiles.first({ name });
  if (!former && (await modelProfiles.count({})) >= MAX_PROFILES)
    throw invalid(`There are ${MAX_PROFILES} saved models already.`, 'Remove one first.');
  const profile = { ...row, isDefault: Boolean(former?.isDefault) && !row.options.embeddings };
  await modelProfiles.delete({ name });
  await modelProfiles.insert(profile);
  if (former?.baseUrl !== row.baseUrl) await stopEmbeddingWith(tables, name);
  if (row.options.embeddings && !former?.options.embeddings) await unassignProfile(tables, name);
  return accountsOf(former).filter((account) => !accountsOf(profile).includes(account));
}

/** One for `tasks` becomes the default, and a `spare` one waits to be assigned or routed to. */
export async function saveProfile(
  store: Store,
  caller: Caller,
  given: ModelDraft,
  givenName?: string,
  purpose: 'tasks' | 'spare' | 'embeddings' = 'tasks',
): Promise<void> {
  const draft = purpose === 'embeddings' ? { ...given, embeddings: true } : given;
  const name = profileName(draft, givenName);
  const unused = await withNewSecrets(async (keep) => {
    const fields = await fieldsOf(draft, { keychainAccount: null, headers: [] }, keep);
    return store.transact(caller.identity.tenant, async (tables) => {
      const accounts = await putProfile(tables, {
        name,
        ...fields,
        lastCheck: null,
        createdAt: new Date().toISOString(),
      });
      if (purpose === 'tasks' && !draft.embeddings) await useProfile(tables, name);
      return accounts;
    });
  });
  await forgetSecrets(unused);
}

const keyFields = ['apiKey', 'keyFromEnvironment', 'keyVariable'] as const;

function edited(former: ModelProfileRow, changes: Partial<ModelDraft>, cleared: string[]): ModelDraft {
  const { provider, baseUrl, model, contextWindow, prices, options, headers, keySource } = former;
  const fields = Object.entries({
    ...{ provider, baseUrl, model, contextWindow, prices, ...options },
    keyFromEnvironment: keySource === 'environment',
    headers: headers.map(({ name }) => ({ name })),
  });
  const kept = fields.filter(([name, value]) => value !== null && !cleared.includes(name));
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return Object.fromEntries([...kept, ...given]) as ModelDraft;
}

export async function editProfile(
  store: Store,
  tenant: string,
  { name, changes, clear = [] }: { name: string; changes: Partial<ModelDraft>; clear?: Clearable[] },
): Promise<void> {
  const former = await store.transact(tenant, (tables) => getProfile(tables, name));
  const hasNewKey = keyFields.some((field) => changes[field] || clear.includes(field));
  const draft = edited(former, changes, [...clear, ...(hasNewKey ? keyFields : [])]);
  const kept = { keychainAccount: hasNewKey ? null : former.keychainAccount, headers: former.headers };

  const unused = await withNewSecrets(async (keep) => {
    const fields = await fieldsOf(draft, kept, keep);
    const row = { ...former, ...fields };
    const isMoved = new URL(row.baseUrl).origin !== new URL(former.baseUrl).origin;
    if (isMoved && accountsOf(row).some((account) => accountsOf(former).includes(account))) {
      throw invalid(
        `What the keychain holds for "${name}" was given for ${former.baseUrl}.`,
        'To move it to another server, give its key and secret headers again, or clear them.',
      );
    }
    // What was measured of one model, in one window, says nothing of another.
    const isSame = (['provider', 'baseUrl', 'model', 'contextWindow'] as const).every(
      (key) => row[key] === former[key],
    );
    return store.transact(tenant, async (tables) => {
      if (JSON.stringify(await getProfile(tables, name)) !== JSON.stringify(former))
        throw invalid(`"${name}" was changed meanwhile.`, 'Try again.');
      return putProfile(tables, { ...row, lastCheck: isSame ? former.lastCheck : null });
    });
  });
  await forgetSecrets(unused);
}

/** No other profile becomes the default by itself: it might send code somewhere that the user did not expect. */
export async function removeProfile(store: Store, tenant: string, name: string): Promise<void> {
  const removed = await store.transact(tenant, async (tables) => {
    const profile = await getProfile(tables, name);
    await tables.modelProfiles.delete({ name });
    await unassignProfile(tables, name);
    return profile;
  });
  await forgetSecrets(accountsOf(removed));
}
