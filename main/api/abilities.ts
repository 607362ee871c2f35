import type { BrokerProtocol } from '@shared/api';
import type { Caller } from '@shared/domain/caller';
import type { Services } from '../services';

export function requireAbility(
  _services: Services,
  _caller: Caller,
  _method: keyof BrokerProtocol,
  _params: unknown,
): Promise<void> {
  return Promise.resolve(); // SKELETON
}
