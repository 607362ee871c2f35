// The gate's rules for the web tools. The user's own trials meet the same refusals.
import type { ProjectAccess } from '@shared/domain/access';
import type { Permit } from '@shared/domain/permit';
import { describeInability, type Policy } from '@shared/domain/policy';
import { type AddressRules, findAddressRefusal, findEntry, parseWebUrl } from '@shared/node/address-rules';
import type { WebEffect } from '@shared/tools/define';
import type { Permissions, Refusal } from './facts';

type WebPermissions = Pick<Permissions, 'access' | 'policy' | 'userRole' | 'offline' | 'web'>;

/** A wildcard opens no private address, since whoever can add a name under it can point that anywhere. */
export function addressRules(access: ProjectAccess, policy: Policy, privateHosts: string[]): AddressRules {
  return {
    denied: [...new Set([...access.deniedDomains, ...(policy.denyDomains ?? [])])],
    listed: [...privateHosts, ...access.allowedDomains.filter((domain) => !domain.startsWith('*'))],
  };
}

/** Consent is to a site, or to the search service that is set up now. */
export function webPermit(effect: WebEffect, { web }: WebPermissions): Permit {
  if (effect.kind === 'fetch') return { action: 'fetch', subject: parseWebUrl(effect.url).origin };
  return { action: 'search', subject: URL.parse(web?.searchUrl ?? '')?.origin ?? '' };
}

export function isAtAllowedDomain(effect: WebEffect, { allowedDomains }: ProjectAccess): boolean {
  return effect.kind === 'fetch' && findEntry(allowedDomains, parseWebUrl(effect.url)) !== undefined;
}

/** Whether consent to `from` also covers a redirect to `target`: its own site, with or without "www." or over https. */
export function isSameSite(from: URL, target: URL): boolean {
  const site = ({ host }: URL): string => host.replace(/^www\./, '');
  return site(from) === site(target) && (target.protocol === from.protocol || target.protocol === 'https:');
}

function refusal(message: string, detail = '', code: Refusal['code'] = 'TOOL_NOT_ALLOWED'): Refusal {
  return { code, message, detail };
}

/** Why neither tool may be used. */
export function findClosure({ web, offline, policy, userRole }: WebPermissions): Refusal | undefined {
  if (!policy.roles[userRole].allow.includes('command')) return refusal(describeInability(userRole, 'command'));
  if (!web?.enabled)
    return refusal('The web tools are off.', 'Only the user can turn them on, with "forgepilot web on".');
  return offline ? refusal('Offline mode or a setting has closed the network.') : undefined;
}

export function findWebRefusal(effect: WebEffect, permissions: WebPermissions): Refusal | undefined {
  const { web, access, policy } = permissions;
  const closure = findClosure(permissions);
  if (closure || !web) return closure;
  if (web.holdsSecret)
    return refusal('The address or the query holds a secret.', 'Nothing was sent.', 'SENSITIVE_FILE_ACCESS_DENIED');
  const address = effect.kind === 'fetch' ? effect.url : web.searchUrl;
  if (address === null)
    return refusal('No search service is set up.', 'Only the user can name one, with "forgepilot web setup".');
  const url = parseWebUrl(address);
  // The user chose the search service, so its address counts as listed.
  const listed = effect.kind === 'search' ? [url.host] : web.privateHosts;
  const error = findAddressRefusal(url, addressRules(access, policy, listed));
  return error && refusal(error.message, error.detail);
}
