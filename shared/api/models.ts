import Type, { type Static } from 'typebox';
import { ConnectionTest, modelOptions, ModelProfile, Prices, Tag } from '../domain/model';
import { ModelCheck } from '../domain/model-check';
import { Candidate, Route, Routing } from '../domain/model-routing';
import { modelDuties, routingStrategies } from '../domain/model-terms';
import { exactly, nullable, oneOf, Strings } from '../domain/schema';
import { providers } from '../domain/vocabulary';
import { anyoneLooks, method, readerLooks } from './define';

const name = Type.String({ minLength: 1, maxLength: 200 });

const headerValue = Type.Optional(Type.String({ maxLength: 8192 }));

/** `secret` goes to the keychain, and `text` to the database. In an edit, a name alone keeps the value that it has. */
export const HeaderDraft = exactly({ name, secret: headerValue, variable: Type.Optional(name), text: headerValue });
export type HeaderDraft = Static<typeof HeaderDraft>;

const server = {
  provider: oneOf(providers),
  baseUrl: Type.String({ minLength: 1, maxLength: 2048 }),
  apiKey: Type.Optional(Type.String({ maxLength: 8192 })),
  /** Use the caller's `FORGEPILOT_API_KEY` in place of `apiKey`. */
  keyFromEnvironment: Type.Optional(Type.Boolean()),
  keyVariable: modelOptions.keyVariable,
  headers: Type.Optional(Type.Array(HeaderDraft, { maxItems: 20 })),
  preset: modelOptions.preset,
  proxy: modelOptions.proxy,
};
export const ServerDraft = exactly(server);
export type ServerDraft = Static<typeof ServerDraft>;

export const ModelDraft = exactly({
  ...server,
  model: name,
  contextWindow: Type.Optional(Type.Integer({ minimum: 2048, maximum: 10_000_000 })),
  prices: Type.Optional(Prices),
  ...modelOptions,
});
export type ModelDraft = Static<typeof ModelDraft>;

/** What an edit can take away. */
export type Clearable = Exclude<keyof ModelDraft, 'provider' | 'baseUrl' | 'model'>;
const clearable = Object.keys(ModelDraft.properties).filter(
  (field) => !['provider', 'baseUrl', 'model'].includes(field),
) as Clearable[];

/** A pull or a check that is under way. `done` and `total` are bytes or steps. */
export const ModelJob = Type.Object({
  id: Type.String(),
  kind: oneOf(['pull', 'check']),
  subject: Type.String(),
  stage: Type.String(),
  done: Type.Number(),
  total: Type.Number(),
});
export type ModelJob = Static<typeof ModelJob>;

/** Chosen by the client, so that it can follow and cancel a call that has not returned. */
const jobId = Type.String({ minLength: 1, maxLength: 64 });

export const Routes = Type.Object({ routing: Routing, routes: Type.Array(Route), candidates: Type.Array(Candidate) });
export type Routes = Static<typeof Routes>;

export const RawRequests = Type.Object({ debug: Type.Boolean(), folder: Type.String(), files: Type.Integer() });
export type RawRequests = Static<typeof RawRequests>;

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
  routing: Routing,
});
export type ModelOverview = Static<typeof ModelOverview>;

export const modelsApi = {
  'models.overview': method({}, ModelOverview, anyoneLooks),
  /** Looks for Ollama at the caller's `OLLAMA_HOST`, or its default address. `models` is null if none answers. */
  'models.findOllama': method({}, Type.Object({ baseUrl: Type.String(), models: nullable(Strings) }), readerLooks),
  /** The models that a server offers. */
  'models.offered': method(server, Strings, { onlyLooks: true }),
  /** Sends one small request: to a draft, to a saved profile, or with neither to the active model. */
  'models.test': method({ draft: Type.Optional(ModelDraft), name: Type.Optional(name) }, ConnectionTest, {
    needs: ({ draft }) => (draft ? 'configure' : 'read'),
    onlyLooks: true,
  }),
  /** Saves or replaces a profile and, unless `use` is false, makes it the default. Its name defaults to the model's. */
  'models.save': method(
    { draft: ModelDraft, name: Type.Optional(name), use: Type.Optional(Type.Boolean()) },
    ModelOverview,
  ),
  /** Changes only what is named. `headers` replaces the whole list, and clearing `apiKey` leaves no key of any kind. */
  'models.edit': method(
    {
      name,
      changes: Type.Partial(ModelDraft, { additionalProperties: false }),
      clear: Type.Optional(Type.Array(oneOf(clearable), { maxItems: clearable.length })),
    },
    ModelOverview,
  ),
  'models.use': method({ name }, ModelOverview),
  'models.remove': method({ name }, ModelOverview),
  'models.assign': method({ duty: oneOf(modelDuties), name: nullable(name) }, ModelOverview),
  /** Turning the router on or off does the same to `fallback`, unless that is given too. */
  'models.setRouting': method(
    {
      strategy: Type.Optional(oneOf(routingStrategies)),
      fallback: Type.Optional(Type.Boolean()),
      allowRemote: Type.Optional(Type.Boolean()),
      tag: Type.Optional(nullable(Tag)),
    },
    ModelOverview,
  ),
  /** What each duty would be given now, and why. */
  'models.routes': method({}, Routes, readerLooks),
  /** Has Ollama download a model: the Ollama of a saved profile, the one at `baseUrl`, or the caller's. */
  'models.pull': method(
    { jobId, model: name, profile: Type.Optional(name), baseUrl: Type.Optional(server.baseUrl) },
    Type.Object({ model: Type.String(), baseUrl: Type.String() }),
  ),
  /** Measures a saved model, or the active one. `profile` is null for the environment's, of which nothing is stored. */
  'models.check': method(
    { jobId, name: Type.Optional(name) },
    Type.Object({ check: ModelCheck, profile: nullable(Type.String()) }),
  ),
  'models.jobs': method({}, Type.Array(ModelJob), readerLooks),
  'models.cancel': method({ jobId }, Type.Null()),
  'models.rawRequests': method({}, RawRequests, readerLooks),
  'models.setDebug': method({ on: Type.Boolean() }, RawRequests),
  'models.deleteRawRequests': method({}, RawRequests),
};
