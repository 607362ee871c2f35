import Type, { type Static } from 'typebox';
import { exactly, oneOf } from './schema';
import { userRoles } from './vocabulary';

/** It becomes a folder's name, so it holds nothing that a path gives meaning to, and never begins with a dot. */
export const TenantName = Type.String({ pattern: '^[A-Za-z0-9_-][A-Za-z0-9._-]{0,63}$' });

export const Identity = exactly({
  tenant: TenantName,
  user: Type.String({ minLength: 1, maxLength: 256 }),
  role: oneOf(userRoles),
});
export type Identity = Static<typeof Identity>;

/** Who asks, and from which environment. The broker reads these from its client and never from its own process. */
export const Caller = exactly({
  identity: Identity,
  /** The stored token that it came with. Such a caller is confined to its tenant, so whatever keeps a caller keeps this. */
  tokenId: Type.Optional(Type.String()),
  /** The `FORGEPILOT_*` model variables as they were set; the broker says what is wrong with them when it needs them. */
  model: exactly({
    provider: Type.Optional(Type.String()),
    baseUrl: Type.Optional(Type.String()),
    name: Type.Optional(Type.String()),
    apiKey: Type.Optional(Type.String()),
  }),
  ollamaHost: Type.Optional(Type.String()),
  offline: Type.Boolean(),
  /** `FORGEPILOT_POLICY`, as it was set. */
  policy: Type.Optional(Type.String({ maxLength: 100_000 })),
  /** The proxy variables, for requests to a model. */
  proxy: exactly({
    http: Type.Optional(Type.String()),
    https: Type.Optional(Type.String()),
    none: Type.Optional(Type.String()),
  }),
  /** The allowlisted variables, `PATH` among them, that git and the project's commands run with. */
  commandEnv: Type.Record(Type.String(), Type.String()),
  /** All the others. They stay in the broker's memory, and a command gets one only by a project's grant. */
  variables: Type.Record(Type.String(), Type.String()),
});
export type Caller = Static<typeof Caller>;
