import { randomUUID } from 'node:crypto';
import type { ModelDraft, ModelOverview } from '@shared/api/models';
import type { Caller } from '@shared/domain/caller';
import { ForgeError } from '@shared/errors';
import { readIndexSettings, updateIndexSettings } from '../search/settings';
import type { Store, Tables } from '../store/store';
import { environmentNamesModel, getProfile, modelOf } from './connection';
import { keychain } from './keychain';
import type { ModelProfileRow } from './tables';

export { getProfile };

export async function describeModels(store: Store, caller: Caller): Promise<ModelOverview> {
  const rows = await store.transact(caller.identity.tenant, ({ modelProfiles }) =>
    modelProfiles.find({}, { order: { name: 'ASC' } }),
  );
  const chosen = rows.find(({ isDefault }) => isDefault);
  const named = caller.model.name ?? '';
  const fromProfile = chosen ? ({ source: 'profile', name: chosen.name, model: chosen.model } as const) : null;
  return {
    profiles: rows.map(({ keychainAccount, isDefault, ...profile }) => profile),
    active: environmentNamesModel(caller) ? { source: 'environment', name: named, model: named } : fromProfile,
    defaultProfile: chosen?.name ?? null,
    keychainAvailable: await keychain.isAvailable(),
    environmentHasKey: Boolean(caller.model.apiKey),
  };
}

export async function useProfile(tables: Tables, name: string): Promise<void> {
  await getProfile(tables, name);
  await tables.modelProfiles.update({}, { isDefault: false });
  await tables.modelProfiles.update({ name }, { isDefault: true });
}

/** The profile is gone either way, so a locked keychain is no reason to fail. */
async function forgetKey(profile: ModelProfileRow | null): Promise<void> {
  if (profile?.keychainAccount) await keychain.remove(profile.keychainAccount).catch(() => {});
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

/** One for tasks becomes the default. */
export async function saveProfile(
  store: Store,
  caller: Caller,
  draft: ModelDraft,
  givenName?: string,
  purpose: 'tasks' | 'embeddings' = 'tasks',
): Promise<void> {
  // The variable need not be set until the model is used.
  const { provider, baseUrl, model, contextWindow, apiKey } = modelOf({ ...draft, keyFromEnvironment: false }, caller);
  const name = profileName(draft, givenName);
  if (!model)
    throw new ForgeError('INVALID_INPUT', 'The model has no name.', { detail: 'Give the name that its server uses.' });

  let key: Pick<ModelProfileRow, 'keySource' | 'keychainAccount'> = { keySource: 'none', keychainAccount: null };
  if (draft.keyFromEnvironment) key = { keySource: 'environment', keychainAccount: null };
  else if (apiKey !== null) {
    const keychainAccount = `model-${randomUUID()}`;
    await keychain.write(keychainAccount, apiKey);
    key = { keySource: 'keychain', keychainAccount };
  }

  const replaced = await store.transact(caller.identity.tenant, async (tables) => {
    const former = await tables.modelProfiles.first({ name });
    const createdAt = new Date().toISOString();
    await tables.modelProfiles.delete({ name });
    await tables.modelProfiles.insert({
      name,
      provider,
      baseUrl,
      model,
      contextWindow,
      prices: draft.prices ?? null,
      ...key,
      isDefault: false,
      createdAt,
    });
    if (purpose === 'tasks') await useProfile(tables, name);
    if (former?.baseUrl !== baseUrl) await stopEmbeddingWith(tables, name);
    return former;
  });
  await forgetKey(replaced);
}

/** No other profile becomes the default by itself: it might send code somewhere that the user did not expect. */
export async function removeProfile(store: Store, tenant: string, name: string): Promise<void> {
  const removed = await store.transact(tenant, async (tables) => {
    const profile = await getProfile(tables, name);
    await tables.modelProfiles.delete({ name });
    return profile;
  });
  await forgetKey(removed);
}
