import type { BrokerProtocol } from './index';
import type { Remote } from '../rpc/peer';
import type { BoardMessage } from '../domain/group';

export async function readBoard(broker: Remote<BrokerProtocol>, groupId: string, after = 0): Promise<BoardMessage[]> {
  const page = await broker.call('groups.messages', { groupId, after });
  const last = page.at(-1);
  return last ? [...page, ...(await readBoard(broker, groupId, last.number))] : [];
}
