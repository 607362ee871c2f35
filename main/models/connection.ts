// From a draft, a profile or the environment to all that the agent needs in order to reach a model.
import type { HeaderDraft, ModelDraft, ServerDraft } from '@shared/api/models';
import type { Caller } from '@shared/domain/caller';
import { DEFAULT_KEY_VARIABLE, isCloudModel, NO_PROXY } from '@shared/domain/model-terms';
import { ollamaBaseUrl } from '@shared/domain/ollama-host';
import { providers } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import { isLoopback } from '@shared/node/loopback';
import type { ModelServer, ServedModel } from '@shared/workers/agent';
import type { Store, Tables } from '../store/store';
import { checkedHeaders, checkedProxy, checkedSecret, checkedUrl, checkedVariable, headerWithoutValue } from './fields';
import { keychain } from './keychain';
import type { ModelProfileRow } from './tables';

/** A check never narrows a window below this, because the rules and the tools alone take a good part of it. */
const MIN_CHECKED_WINDOW_TOKENS = 8192;

export function unavailable(message: string, detail: string): ForgeError {
  return new ForgeError('MODEL_UNAVAILABLE', message, { detail, recoverable: true });
}

export function noModel(): ForgeError {
  return unavailable(
    'No model is set up.',
    'Set one up in the window or with "forgepilot models add", or try "forgepilot demo", which needs none.',
  );
}

export function isLocal({ baseUrl, model }: Pick<ServedModel, 'baseUrl' | 'model'>): boolean {
  return isLoopback(new URL(baseUrl).hostname) && !isCloudModel(model);
}

function fromEnvironment({ model, variables, tokenId }: Caller, variable: string, what: string): string {
  const name = checkedVariable(variable);
  // The server's key goes to the server's own model alone, which `environmentModel` gives.
  if (tokenId !== undefined) {
    throw new ForgeError('MODEL_UNAVAILABLE', `A stored token cannot use the server's variable ${name}.`, {
      detail: 'Give the model a key of its own.',
    });
  }
  const value = name === DEFAULT_KEY_VARIABLE ? model.apiKey : Object.hasOwn(variables, name) && variables[name];
  const secret = checkedSecret(value || null, name);
  if (secret) return secret;
  throw unavailable(
    `This model takes ${what} from ${name}, which is not set.`,
    'Set it, and start ForgePilot from that shell.',
  );
}

function headersOf(drafts: HeaderDraft[] | undefined, caller: Caller): Record<string, string> {
  const entries = checkedHeaders(drafts).map(({ name, secret, variable, text }): [string, string] => {
    const value = variable ? fromEnvironment(caller, variable, `its header ${name}`) : (secret ?? text);
    if (value === undefined) throw headerWithoutValue(name);
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(entries);
}

function proxyOf(given: string | undefined, caller: Caller): Caller['proxy'] {
  if (given === undefined) return caller.proxy;
  const proxy = checkedProxy(given);
  return proxy === NO_PROXY ? {} : { http: proxy, https: proxy };
}

export function serverOf(draft: ServerDraft, caller: Caller): ModelServer {
  const variable = draft.keyVariable ?? (draft.keyFromEnvironment ? DEFAULT_KEY_VARIABLE : null);
  return {
    provider: draft.provider,
    baseUrl: checkedUrl(draft.baseUrl),
    apiKey: variable ? fromEnvironment(caller, variable, 'its key') : checkedSecret(draft.apiKey),
    proxy: proxyOf(draft.proxy, caller),
    headers: headersOf(draft.headers, caller),
    preset: draft.preset,
  };
}

export function modelOf(draft: ModelDraft, caller: Caller): ServedModel {
  const { maxOutputTokens, temperature, reasoning, timeoutSeconds, retries, vision, compact } = draft;
  return {
    ...serverOf(draft, caller),
    model: draft.model.trim(),
    contextWindow: draft.contextWindow ?? null,
    ...{ maxOutputTokens, temperature, reasoning, timeoutSeconds, retries, vision, compact },
  };
}

/** What must never be shown or sent as text. A header that the user stored as plain text is none of it. */
export function secretsOf(
  { apiKey, headers = {} }: ModelServer,
  profile?: Pick<ModelDraft, 'headers'> | null,
): string[] {
  const plain = new Set(profile?.headers?.map(({ text }) => text));
  const values = Object.values(headers).filter((value) => !plain.has(value));
  // Of "Bearer abc", a server's error may quote the last word alone.
  return [apiKey ?? '', ...values, ...values.map((value) => value.slice(value.lastIndexOf(' ') + 1))];
}

/** A key alone names no model: it may be meant for a saved profile. */
export function environmentNamesModel({ model }: Caller): boolean {
  return Boolean(model.provider || model.baseUrl || model.name);
}

export function environmentModel(caller: Caller): ServedModel {
  const { name, apiKey } = caller.model;
  const provider = providers.find((known) => known === caller.model.provider?.trim().toLowerCase());
  if (!provider) {
    const cause = caller.model.provider ? `is "${caller.model.provider}", which is not supported` : 'is not set';
    throw unavailable(
      `FORGEPILOT_PROVIDER ${cause}.`,
      'Set it to "ollama", to "anthropic", or to "openai" for any compatible server.',
    );
  }
  if (!name) throw unavailable('FORGEPILOT_MODEL is not set.', 'Set it to the name of a model that the server offers.');
  // Only a local default is safe: guessing a hosted server would send code where the user never said.
  const baseUrl = caller.model.baseUrl || (provider === 'ollama' ? ollamaBaseUrl(caller.ollamaHost) : null);
  if (!baseUrl) {
    const shape = provider === 'openai' ? 'which ends in /v1' : 'such as https://api.anthropic.com';
    throw unavailable('FORGEPILOT_BASE_URL is not set.', `Set it to the server's address, ${shape}.`);
  }
  return modelOf({ provider, baseUrl, model: name, apiKey }, caller);
}

async function fromKeychain(account: string, what: string, { name }: ModelProfileRow): Promise<string> {
  const secret = await keychain.read(account);
  if (secret !== null) return secret;
  throw unavailable(`${what} of "${name}" is no longer in the keychain.`, 'Edit the model, and give it again.');
}

/** The profile's window, narrowed to what its last check showed the model to recall. */
function windowOf({ contextWindow, lastCheck }: ModelProfileRow): number | null {
  if (!lastCheck || lastCheck.context.usable >= lastCheck.context.largestTried) return contextWindow;
  const { usable, window } = lastCheck.context;
  return Math.min(contextWindow ?? window, Math.max(usable, MIN_CHECKED_WINDOW_TOKENS));
}

export async function profileModel(profile: ModelProfileRow, caller: Caller): Promise<ServedModel> {
  const { provider, baseUrl, model, keySource, keychainAccount, options, lastCheck } = profile;
  const apiKey = keychainAccount === null ? undefined : await fromKeychain(keychainAccount, 'The key', profile);
  const headers: HeaderDraft[] = [];
  for (const { keychainAccount: account, ...header } of profile.headers) {
    const secret = account && (await fromKeychain(account, `The header ${header.name}`, profile));
    headers.push({ ...header, secret });
  }
  const key = { apiKey, keyFromEnvironment: keySource === 'environment' };
  const draft = { compact: lastCheck?.compact, ...options, provider, baseUrl, model, ...key, headers };
  return { ...modelOf(draft, caller), contextWindow: windowOf(profile) };
}

export async function getProfile({ modelProfiles }: Tables, name: string): Promise<ModelProfileRow> {
  const profile = await modelProfiles.first({ name });
  if (profile) return profile;
  throw new ForgeError('INVALID_INPUT', `There is no saved model "${name}".`, {
    detail: '"forgepilot models list" shows the saved ones.',
  });
}

/** The profile of that name, else the default one. Null stands for the environment's model, which comes before the default. */
export function namedOrActiveProfile(store: Store, caller: Caller, name?: string): Promise<ModelProfileRow | null> {
  return store.transact(caller.identity.tenant, async (tables) => {
    if (name !== undefined) return getProfile(tables, name);
    if (environmentNamesModel(caller)) return null;
    return (await tables.modelProfiles.first({ isDefault: true })) ?? Promise.reject(noModel());
  });
}

/** The named profile's model, else the environment's, else the default profile's, whatever is assigned or routed. */
export async function activeModel(store: Store, caller: Caller, name?: string): Promise<ServedModel> {
  const profile = await namedOrActiveProfile(store, caller, name);
  return profile ? profileModel(profile, caller) : environmentModel(caller);
}
