import type { ModelDraft } from '@shared/api/models';
import type { Caller } from '@shared/domain/caller';
import { ollamaBaseUrl } from '@shared/domain/ollama-host';
import { providers } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import type { ModelServer, ServedModel } from '@shared/workers/agent';
import type { Store, Tables } from '../store/store';
import { keychain } from './keychain';
import type { ModelProfileRow } from './tables';

function unavailable(message: string, detail: string): ForgeError {
  return new ForgeError('MODEL_UNAVAILABLE', message, { detail, recoverable: true });
}

function checkedUrl(text: string): string {
  const url = URL.parse(text.trim());
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new ForgeError('INVALID_INPUT', "The model server's address is not an http or https URL.", {
      detail: 'Give one such as http://localhost:11434 for Ollama, or http://localhost:8080/v1 for other servers.',
      recoverable: true,
    });
  }
  if (url.username || url.password || url.search) {
    throw new ForgeError('INVALID_INPUT', "The model server's address holds a password or a query.", {
      detail: 'The address is stored and shown in plain text. Leave that part out, and give the key separately.',
      recoverable: true,
    });
  }
  return `${url.origin}${url.pathname.replace(/\/+$/, '')}`;
}

function checkedKey(text: string | null | undefined): string | null {
  const key = text?.trim() || null;
  if (key === null || /^[\x20-\x7e]+$/.test(key)) return key;
  throw new ForgeError('INVALID_INPUT', 'The key holds a line break or a character that no key has.', {
    detail: 'Copy it again, without what surrounds it.',
    recoverable: true,
  });
}

function keyFromEnvironment(caller: Caller): string {
  if (caller.model.apiKey) return caller.model.apiKey;
  throw unavailable(
    'This model takes its key from FORGEPILOT_API_KEY, which is not set.',
    'Set it, and start ForgePilot from that shell.',
  );
}

export function serverOf(draft: Omit<ModelDraft, 'model'>, caller: Caller): ModelServer {
  return {
    provider: draft.provider,
    baseUrl: checkedUrl(draft.baseUrl),
    apiKey: checkedKey(draft.keyFromEnvironment ? keyFromEnvironment(caller) : draft.apiKey),
    proxy: caller.proxy,
  };
}

export function modelOf(draft: ModelDraft, caller: Caller): ServedModel {
  return { ...serverOf(draft, caller), model: draft.model.trim(), contextWindow: draft.contextWindow ?? null };
}

/** A key alone names no model: it may be meant for a saved profile. */
export function environmentNamesModel({ model }: Caller): boolean {
  return Boolean(model.provider || model.baseUrl || model.name);
}

function environmentModel(caller: Caller): ServedModel {
  const { name, apiKey } = caller.model;
  const provider = providers.find((known) => known === caller.model.provider?.trim().toLowerCase());
  if (!provider) {
    const cause = caller.model.provider ? `is "${caller.model.provider}", which is not supported` : 'is not set';
    throw unavailable(`FORGEPILOT_PROVIDER ${cause}.`, 'Set it to "ollama", or to "openai" for any compatible server.');
  }
  if (!name) throw unavailable('FORGEPILOT_MODEL is not set.', 'Set it to the name of a model that the server offers.');
  // Only a local default is safe: guessing a hosted server would send code where the user never said.
  const baseUrl = caller.model.baseUrl || (provider === 'ollama' ? ollamaBaseUrl(caller.ollamaHost) : null);
  if (!baseUrl)
    throw unavailable('FORGEPILOT_BASE_URL is not set.', "Set it to the server's address, which ends in /v1.");
  return modelOf({ provider, baseUrl, model: name, apiKey }, caller);
}

export async function profileModel(profile: ModelProfileRow, caller: Caller): Promise<ServedModel> {
  const { provider, baseUrl, model, keySource, keychainAccount, contextWindow } = profile;
  const apiKey = keychainAccount === null ? undefined : await keychain.read(keychainAccount);
  if (apiKey === null) {
    throw unavailable(
      `The key of "${profile.name}" is no longer in the keychain.`,
      'Add the model again, with its key.',
    );
  }
  const draft = { provider, baseUrl, model, apiKey, keyFromEnvironment: keySource === 'environment' };
  return { ...modelOf(draft, caller), contextWindow };
}

export async function getProfile({ modelProfiles }: Tables, name: string): Promise<ModelProfileRow> {
  const profile = await modelProfiles.first({ name });
  if (profile) return profile;
  throw new ForgeError('INVALID_INPUT', `There is no saved model "${name}".`, {
    detail: '"forgepilot models list" shows the saved ones.',
  });
}

/** The model that a task uses: its own profile's, else the environment's, else the default profile's. */
export async function activeModel(store: Store, caller: Caller, ownProfile?: string): Promise<ServedModel> {
  if (ownProfile !== undefined)
    return profileModel(
      await store.transact(caller.identity.tenant, (tables) => getProfile(tables, ownProfile)),
      caller,
    );
  if (environmentNamesModel(caller)) return environmentModel(caller);
  const profile = await store.transact(caller.identity.tenant, ({ modelProfiles }) =>
    modelProfiles.first({ isDefault: true }),
  );
  if (profile) return profileModel(profile, caller);
  throw unavailable(
    'No model is set up.',
    'Set one up in the window or with "forgepilot models add", or try "forgepilot demo", which needs none.',
  );
}
