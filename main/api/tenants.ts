import type { Identity } from '@shared/domain/caller';
import { ForgeError } from '@shared/errors';
import { addTenant, getTenant, updateTenant } from '../tenants/manage';
import { isServerOwner, refusalAsOwners } from '../tenants/reach';
import type { HandlerFactory } from './context';

const MAX_SESSIONS_LISTED = 200;

export const tenantsHandlers: HandlerFactory<'tenants' | 'tokens' | 'sessions'> = (services, caller) => {
  const { tenants } = services;
  const own = caller.identity;
  const isOwner = isServerOwner(caller);
  const maySee = ({ tenant, user }: Identity): boolean =>
    isOwner || (tenant === own.tenant && (own.role === 'admin' || user === own.user));

  function requireOwner(method: string): void {
    if (!isOwner) throw refusalAsOwners(method);
    tenants.requireSound();
  }

  return {
    'tenants.list'() {
      if (isOwner) tenants.requireSound();
      return { tenants: tenants.list().filter(({ name }) => isOwner || name === own.tenant), isOwner };
    },
    'tenants.add'(request) {
      requireOwner('tenants.add');
      return addTenant(services, request);
    },
    'tenants.update'(request) {
      requireOwner('tenants.update');
      return updateTenant(services, request);
    },
    'tenants.remove'({ name }) {
      requireOwner('tenants.remove');
      return tenants.removeTenant(getTenant(tenants, name).name);
    },

    'tokens.list'({ tenant }) {
      if (isOwner) tenants.requireSound();
      const tokens = tenants.tokens().filter((token) => maySee(token) && (tenant ?? token.tenant) === token.tenant);
      return { tokens: tokens.reverse() };
    },
    'tokens.create'({ label = '', ...identity }) {
      requireOwner('tokens.create');
      getTenant(tenants, identity.tenant);
      return tenants.issue(identity, label);
    },
    'tokens.revoke'({ id }) {
      const token = tenants.tokens().find((known) => known.id === id && maySee(known));
      if (token) return tenants.revoke(token);
      throw new ForgeError('INVALID_INPUT', 'There is no token with that id.', {
        detail: '"forgepilot tokens" lists them.',
      });
    },

    'sessions.list': () => ({ sessions: [...tenants.sessions].filter(maySee).slice(-MAX_SESSIONS_LISTED).reverse() }),
  };
};
