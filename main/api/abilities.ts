import { api, type BrokerProtocol } from '@shared/api';
import type { Caller } from '@shared/domain/caller';
import { describeInability } from '@shared/domain/policy';
import { ForgeError } from '@shared/errors';
import type { Services } from '../services';

export async function requireAbility(
  { policies }: Services,
  caller: Caller,
  method: keyof BrokerProtocol,
  params: unknown,
): Promise<void> {
  const listed = api[method].needs ?? 'configure';
  const need = typeof listed === 'function' ? listed(params as never) : listed;
  const { role } = caller.identity;
  if (need === 'anyone' || (await policies.resolve(caller)).roles[role].allow.includes(need)) return;
  throw new ForgeError('TOOL_NOT_ALLOWED', describeInability(role, need), {
    detail: 'Ask someone with another role. "forgepilot whoami" shows what yours allows.',
  });
}
