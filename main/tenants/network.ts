// Where a confined tenant's requests may go: to public addresses, the server's model, and what the owner has listed.
import type { Caller } from '@shared/domain/caller';
import type { Departure } from '@shared/domain/departure';
import { ollamaBaseUrl } from '@shared/domain/ollama-host';
import type { ForgeError } from '@shared/errors';
import { findEntry, findUnlisted, notListed } from '@shared/node/address-rules';
import { readSetup } from '../notify/saved';
import type { Services } from '../services';
import { isConfined } from './reach';

/** The private addresses that are open to the caller. Nothing for one to whom all are. */
export async function allowlistOf(
  services: Pick<Services, 'store' | 'tenants'>,
  caller: Caller,
): Promise<string[] | undefined> {
  if (!isConfined(services, caller)) return undefined;
  return (await services.store.transact(caller.identity.tenant, readSetup)).allowlist;
}

const parseProxy = (value = ''): URL | null => URL.parse(value.includes('://') ? value : `http://${value}`);

/** One that a profile names, and the server does not. */
function foreignProxy({ proxy: own }: Caller, { proxy }: Departure): URL | null {
  const isOwn = [own.http, own.https].some((value) => parseProxy(value)?.host === proxy);
  return proxy === undefined || isOwn ? null : parseProxy(proxy);
}

export function goesToServersModel(caller: Caller, departure: Departure): boolean {
  const { model, ollamaHost } = caller;
  const isOllama = model.provider?.trim().toLowerCase() === 'ollama';
  const base = URL.parse(model.baseUrl || (isOllama ? ollamaBaseUrl(ollamaHost) : ''));
  return base?.origin === new URL(departure.url).origin && !foreignProxy(caller, departure);
}

/** As far as the URL tells. The addresses of a proxy's name are never judged, so even a public one must be listed. */
export function findDepartureRefusal(
  caller: Caller,
  departure: Departure,
  allowlist: string[],
): ForgeError | undefined {
  const proxy = foreignProxy(caller, departure);
  if (proxy && !findEntry(allowlist, proxy)) return notListed(proxy);
  return findUnlisted(new URL(departure.url), allowlist);
}

/** Of a project's allowed domains. The sandbox itself refuses a name that leads to this machine. */
export function reachableDomains(domains: string[], allowlist: string[] | undefined): string[] {
  if (!allowlist) return domains;
  return domains.filter((domain) => {
    // A rule without a port is for all of them, which only an entry without one covers.
    const url = URL.parse(`http://${domain.replace('*', 'any')}${domain.includes(':') ? '' : ':0'}`);
    return url !== null && !findUnlisted(url, allowlist);
  });
}
