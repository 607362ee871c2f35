import Type, { type Static } from 'typebox';
import { Identity, TenantName } from './caller';
import { nullable, Strings, Time } from './schema';

/** Whoever names no tenant, so as a rule the server's owner. */
export const DEFAULT_TENANT = 'default';

/** What the server's owner has decided for a tenant. It binds those who come with a stored token. */
export const Tenant = Type.Object({
  name: TenantName,
  /** Real paths. Only what lies in one of them can be opened. */
  roots: Strings,
  /** Whether it may run programs outside the sandbox, which reach all that the server's account can. */
  unconfined: Type.Boolean(),
  createdAt: Time,
});
export type Tenant = Static<typeof Tenant>;

/** A stored token, without its secret. */
export const StoredToken = Type.Object({
  id: Type.String(),
  ...Identity.properties,
  label: Type.String(),
  createdAt: Time,
  revokedAt: nullable(Time),
});
export type StoredToken = Static<typeof StoredToken>;
