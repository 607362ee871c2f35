import Type, { type Static } from 'typebox';
import { ModelCheck } from './model-check';
import { modelPresets, type PresetName } from './model-presets';
import { exactly, nullable, oneOf, Time } from './schema';
import { providers, reasoningLevels } from './vocabulary';

const price = Type.Number({ minimum: 0, maximum: 100_000 });
/** In US dollars for a million tokens. Cached input without a price of its own costs as other input does. */
export const Prices = exactly({
  input: price,
  output: price,
  cacheRead: Type.Optional(price),
  cacheWrite: Type.Optional(price),
});
export type Prices = Static<typeof Prices>;

export const Tag = Type.String({ minLength: 1, maxLength: 40 });

/** What a profile may leave unsaid. */
export const modelOptions = {
  preset: Type.Optional(oneOf(Object.keys(modelPresets) as PresetName[])),
  /** The variable that holds the key, where that is not `FORGEPILOT_API_KEY`. */
  keyVariable: Type.Optional(Type.String({ minLength: 1, maxLength: 200 })),
  /** In place of the proxy variables: a URL, or `none`. */
  proxy: Type.Optional(Type.String({ minLength: 1, maxLength: 2048 })),
  maxOutputTokens: Type.Optional(Type.Integer({ minimum: 16, maximum: 1_000_000 })),
  temperature: Type.Optional(Type.Number({ minimum: 0, maximum: 2 })),
  reasoning: Type.Optional(oneOf(reasoningLevels)),
  timeoutSeconds: Type.Optional(Type.Integer({ minimum: 1, maximum: 7200 })),
  retries: Type.Optional(Type.Integer({ minimum: 0, maximum: 20 })),
  /** How many requests it is sent at once, by all tasks together. */
  concurrency: Type.Optional(Type.Integer({ minimum: 1, maximum: 256 })),
  tags: Type.Optional(Type.Array(Tag, { maxItems: 20 })),
  vision: Type.Optional(Type.Boolean()),
  /** Left out, it is as the last check found. */
  compact: Type.Optional(Type.Boolean()),
  /** It makes embeddings and cannot chat, so the router leaves it alone. */
  embeddings: Type.Optional(Type.Boolean()),
};
export const ModelOptions = Type.Object(modelOptions);
export type ModelOptions = Static<typeof ModelOptions>;

/** With neither `variable` nor `text`, the value is in the keychain. */
export const ProfileHeader = Type.Object({
  name: Type.String(),
  variable: Type.Optional(Type.String()),
  text: Type.Optional(Type.String()),
});
export type ProfileHeader = Static<typeof ProfileHeader>;

export const ModelProfile = Type.Object({
  /** Chosen by the user, and unique in a tenant. */
  name: Type.String(),
  provider: oneOf(providers),
  baseUrl: Type.String(),
  model: Type.String(),
  /** Where the key is. `environment` means `keyVariable`. The key itself is never stored. */
  keySource: oneOf(['none', 'keychain', 'environment']),
  /** In tokens. Null leaves it to what the server reports. */
  contextWindow: nullable(Type.Integer()),
  prices: nullable(Prices),
  ...modelOptions,
  headers: Type.Array(ProfileHeader),
  /** Whether what it is sent stays on this machine. */
  local: Type.Boolean(),
  lastCheck: nullable(ModelCheck),
  createdAt: Time,
});
export type ModelProfile = Static<typeof ModelProfile>;

export const ConnectionTest = Type.Object({
  latencyMs: Type.Integer(),
  /** Whether the model answered a test request with a tool call, which every task depends on. */
  callsTools: Type.Boolean(),
});
export type ConnectionTest = Static<typeof ConnectionTest>;
