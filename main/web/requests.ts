// Has a worker carry out a fetch or a search that has been allowed.
import { randomUUID } from 'node:crypto';
import type { Caller } from '@shared/domain/caller';
import type { WebPage, WebResult } from '@shared/domain/web';
import { ForgeError, hasCode } from '@shared/errors';
import type { Remote } from '@shared/rpc/peer';
import type { ExecWebProtocol, SearchService, WebErrand } from '@shared/workers/exec-web';
import { recordDeparture } from '../audit/departures';
import { findClosure } from '../gate/web';
import { keychain } from '../models/keychain';
import type { Services } from '../services';
import { type Errand, errands } from './host';
import { addressRulesFor, keyInVariable, readWebPermissions, type WebUser } from './rules';
import { readWebSetup, type SavedSearch } from './saved';

export interface WebSender extends WebUser, Partial<Pick<Errand, 'mayFollow'>> {
  exec: Remote<ExecWebProtocol>;
  signal?: AbortSignal;
}

async function onErrand<Value>(
  services: Services,
  sender: WebSender,
  work: (errand: WebErrand) => Promise<Value>,
): Promise<Value> {
  const { caller, access, taskId, exec, signal, mayFollow = () => Promise.resolve(true) } = sender;
  const rules = await addressRulesFor(services, caller, access);
  const key = randomUUID();
  const cancel = (): void => void exec.call('webCancel', { key }).catch(() => {});
  signal?.throwIfAborted();
  signal?.addEventListener('abort', cancel);
  errands.set(key, {
    mayFollow,
    async announce(departure) {
      // Turning the web off also holds between two redirects.
      const closure = findClosure(await readWebPermissions(services, sender));
      if (closure) throw new ForgeError(closure.code, closure.message, { detail: closure.detail });
      const announcement = { ...departure, files: [], commandOutput: false };
      return recordDeparture(services, { caller, runId: taskId, action: 'request.web' }, announcement);
    },
  });
  try {
    return await work({ key, rules, proxy: caller.proxy });
  } finally {
    signal?.removeEventListener('abort', cancel);
    errands.delete(key);
  }
}

export function withoutKeychain(error: unknown): never {
  if (!hasCode(error, 'KEYCHAIN_UNAVAILABLE')) throw error;
  throw new ForgeError('KEYCHAIN_UNAVAILABLE', 'This system has no keychain, or it is locked.', {
    detail: 'Unlock it, or let the search service take its key from a variable.',
    recoverable: true,
  });
}

async function serviceOf(caller: Caller, search: SavedSearch): Promise<SearchService> {
  const { provider, url, keychainAccount, keyVariable } = search;
  if (!keychainAccount && !keyVariable) return { provider, url };
  const apiKey = keychainAccount
    ? await keychain.read(keychainAccount).catch(withoutKeychain)
    : keyInVariable(caller, search);
  if (apiKey) return { provider, url, apiKey };
  throw new ForgeError(
    'INVALID_INPUT',
    keyVariable
      ? `The search service's key is to come from ${keyVariable}, which is not set.`
      : "The search service's key is no longer in the keychain.",
    { recoverable: true },
  );
}

export function fetchFor(
  services: Services,
  sender: WebSender,
  url: string,
  part = 1,
): Promise<WebPage | { redirect: string }> {
  const { tenant, user } = sender.caller.identity;
  const reader = sender.taskId ?? `${tenant}/${user}`;
  return onErrand(services, sender, (errand) => sender.exec.call('webFetch', { ...errand, url, part, reader }));
}

export async function searchFor(services: Services, sender: WebSender, query: string): Promise<WebResult[]> {
  if (!query.trim()) throw new ForgeError('INVALID_INPUT', 'The query is empty.');
  const { search } = await services.store.transact(sender.caller.identity.tenant, readWebSetup);
  if (!search) throw new ForgeError('TOOL_NOT_ALLOWED', 'No search service is set up.');
  const service = await serviceOf(sender.caller, search);
  services.redactor.remember(service.apiKey);
  // The error for a header that cannot be sent would quote it.
  if (/[^ -~]/.test(service.apiKey ?? ''))
    throw new ForgeError('INVALID_INPUT', "The search service's key holds a character that no key has.");
  return onErrand(services, sender, (errand) => sender.exec.call('webSearch', { ...errand, service, query }));
}
