// How far a caller reaches. Only a stored token is bounded: any other caller has the server's own account.
import { homedir } from 'node:os';
import type { Caller } from '@shared/domain/caller';
import { ForgeError } from '@shared/errors';
import { tenantHome } from '@shared/node/tenant-folders';
import type { Isolation } from '@shared/workers/exec';
import type { Services } from '../services';

type WithTenants = Pick<Services, 'tenants'>;

/** Whoever comes over the socket, in the desktop app or with the token that `serve` printed, in whichever role. */
export function hasServersAccount({ tokenId }: Caller): boolean {
  return tokenId === undefined;
}

export function isServerOwner(caller: Caller): boolean {
  return hasServersAccount(caller) && caller.identity.role === 'admin';
}

/** Whether nothing of the caller's may run outside the sandbox. It is read afresh, so a withdrawn grant ends at once. */
export function isConfined({ tenants }: WithTenants, { tokenId, identity }: Caller): boolean {
  return tokenId !== undefined && !tenants.find(identity.tenant)?.unconfined;
}

export function refusalAsUnconfined({ identity: { tenant } }: Caller): ForgeError {
  return new ForgeError('TOOL_NOT_ALLOWED', `This reaches outside the sandbox, which the tenant ${tenant} may not.`, {
    detail: `The server's owner can allow it with "forgepilot tenants unconfine ${tenant}".`,
    context: { reason: 'confined' },
  });
}

export function refusalAsOwners(method: string): ForgeError {
  return new ForgeError('TOOL_NOT_ALLOWED', `This use of "${method}" is for the server's owner alone.`, {
    context: { reason: 'ownerOnly' },
  });
}

export function requireUnconfined(services: WithTenants, caller: Caller): void {
  if (isConfined(services, caller)) throw refusalAsUnconfined(caller);
}

/** What the sandbox hides from a stored token's commands, with or without the grant. */
export function isolationOf(
  { tenants, dataFolder }: Pick<Services, 'tenants' | 'dataFolder'>,
  { tokenId, identity: { tenant } }: Caller,
): Isolation | undefined {
  if (tokenId === undefined) return undefined;
  return {
    closed: tenants.list().flatMap(({ name, roots }) => (name === tenant ? [] : roots)),
    serversHome: homedir(),
    ownHome: tenantHome(dataFolder, tenant),
  };
}
