import Type, { type Static } from 'typebox';
import { exactly, nullable, oneOf, Time } from './schema';
import { providers } from './vocabulary';

const price = Type.Number({ minimum: 0, maximum: 100_000 });
/** In US dollars for a million tokens. */
export const Prices = exactly({ input: price, output: price });
export type Prices = Static<typeof Prices>;

export const ModelProfile = Type.Object({
  /** Chosen by the user, and unique in a tenant. */
  name: Type.String(),
  provider: oneOf(providers),
  baseUrl: Type.String(),
  model: Type.String(),
  /** Where the key is. `environment` means `FORGEPILOT_API_KEY`. The key itself is never stored. */
  keySource: oneOf(['none', 'keychain', 'environment']),
  /** In tokens. Null leaves it to what the server reports. */
  contextWindow: nullable(Type.Integer()),
  prices: nullable(Prices),
  createdAt: Time,
});
export type ModelProfile = Static<typeof ModelProfile>;

export const ConnectionTest = Type.Object({
  latencyMs: Type.Integer(),
  /** Whether the model answered a test request with a tool call, which every task depends on. */
  callsTools: Type.Boolean(),
});
export type ConnectionTest = Static<typeof ConnectionTest>;
