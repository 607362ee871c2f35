import Type, { type Static } from 'typebox';
import { Identity, TenantName } from '../domain/caller';
import { nullable, Time } from '../domain/schema';
import { StoredToken, Tenant } from '../domain/tenant';
import { anyoneLooks, method } from './define';

const folders = Type.Optional(Type.Array(Type.String({ minLength: 1, maxLength: 4096 }), { maxItems: 100 }));
const unconfined = Type.Optional(Type.Boolean());
/** It goes into commits and the audit log. */
const oneLine = { pattern: '^[^\\u0000-\\u001f\\u007f]*$', maxLength: 256 };

/** A connection that is open now: a window, a command, or a REST request under way. */
export const OpenSession = Type.Object({ ...Identity.properties, tokenId: nullable(Type.String()), since: Time });
export type OpenSession = Static<typeof OpenSession>;

// The server's owner is an admin who has come without a stored token. Anyone else sees their own tenant alone.
export const tenantsApi = {
  'tenants.list': method({}, Type.Object({ tenants: Type.Array(Tenant), isOwner: Type.Boolean() }), anyoneLooks),
  'tenants.add': method({ name: TenantName, roots: folders, unconfined }, Tenant),
  'tenants.update': method({ name: TenantName, addRoots: folders, removeRoots: folders, unconfined }, Tenant),
  /** Ends its tokens. Its data stays, and is its own again if it is added again. */
  'tenants.remove': method({ name: TenantName }, Type.Null()),

  /** An admin gets the tenant's tokens, and any other role its user's. Newest first. */
  'tokens.list': method(
    { tenant: Type.Optional(TenantName) },
    Type.Object({ tokens: Type.Array(StoredToken) }),
    anyoneLooks,
  ),
  /** For the owner alone, or a token could choose an identity and outlive its revocation. */
  'tokens.create': method(
    {
      ...Identity.properties,
      user: Type.String({ ...oneLine, minLength: 1 }),
      label: Type.Optional(Type.String(oneLine)),
    },
    Type.Object({ token: StoredToken, secret: Type.String() }),
  ),
  /** Any that `tokens.list` gives, also while the policy is broken. Its connections and streams end at once. */
  'tokens.revoke': method({ id: Type.String({ minLength: 1, maxLength: 64 }) }, StoredToken, { needs: 'anyone' }),

  /** Whose are listed is as for tokens. At most the newest 200. */
  'sessions.list': method({}, Type.Object({ sessions: Type.Array(OpenSession) }), anyoneLooks),
};
