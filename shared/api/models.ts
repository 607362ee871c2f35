import Type, { type Static } from 'typebox';
import { ConnectionTest, ModelProfile, Prices } from '../domain/model';
import { exactly, nullable, oneOf, Strings } from '../domain/schema';
import { providers } from '../domain/vocabulary';
import { method } from './define';

const name = Type.String({ minLength: 1, maxLength: 200 });

const server = {
  provider: oneOf(providers),
  baseUrl: Type.String({ minLength: 1, maxLength: 2048 }),
  apiKey: Type.Optional(Type.String({ maxLength: 8192 })),
  /** Use the caller's `FORGEPILOT_API_KEY` in place of `apiKey`. */
  keyFromEnvironment: Type.Optional(Type.Boolean()),
};

export const ModelDraft = exactly({
  ...server,
  model: name,
  contextWindow: Type.Optional(Type.Integer({ minimum: 2048, maximum: 10_000_000 })),
  prices: Type.Optional(Prices),
});
export type ModelDraft = Static<typeof ModelDraft>;

export const ModelOverview = Type.Object({
  profiles: Type.Array(ModelProfile),
  /** What a new task would use; null if no model is set up. The environment's model comes before saved profiles. */
  active: nullable(
    Type.Object({ source: oneOf(['environment', 'profile']), name: Type.String(), model: Type.String() }),
  ),
  /** The name of the profile that is used when the environment names no model. */
  defaultProfile: nullable(Type.String()),
  keychainAvailable: Type.Boolean(),
  environmentHasKey: Type.Boolean(),
});
export type ModelOverview = Static<typeof ModelOverview>;

export const modelsApi = {
  'models.overview': method({}, ModelOverview, { needs: 'anyone', onlyLooks: true }),
  /** Looks for Ollama at the caller's `OLLAMA_HOST`, or its default address. `models` is null if none answers. */
  'models.findOllama': method({}, Type.Object({ baseUrl: Type.String(), models: nullable(Strings) }), {
    needs: 'read',
    onlyLooks: true,
  }),
  /** The models that a server offers. */
  'models.offered': method(server, Strings, { onlyLooks: true }),
  /** Sends one small request: to a draft, to a saved profile, or with neither to the active model. */
  'models.test': method({ draft: Type.Optional(ModelDraft), name: Type.Optional(name) }, ConnectionTest, {
    needs: ({ draft }) => (draft ? 'configure' : 'read'),
    onlyLooks: true,
  }),
  /** Saves or replaces a profile and makes it the default. Its name defaults to the model's. */
  'models.save': method({ draft: ModelDraft, name: Type.Optional(name) }, ModelOverview),
  'models.use': method({ name }, ModelOverview),
  'models.remove': method({ name }, ModelOverview),
};
