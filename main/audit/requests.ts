import type { BrokerProtocol } from '@shared/api';
import type { Caller } from '@shared/domain/caller';
import type { ApiServices } from '../api/context';

/** `admit` rejects where the caller's role forbids the request, and otherwise gives the work that carries it out. */
export async function auditRequest(
  _services: ApiServices,
  _caller: Caller,
  _request: { method: keyof BrokerProtocol; params: unknown },
  admit: () => Promise<() => unknown>,
): Promise<unknown> {
  return (await admit())(); // SKELETON
}
