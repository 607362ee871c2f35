import type { Lesson } from '../domain/lesson';
import type { Remote } from '../rpc/peer';
import type { BrokerProtocol } from '.';
import { readList } from './paging';

export function readAllLessons(broker: Remote<BrokerProtocol>, projectId: string): Promise<Lesson[]> {
  return readList('lessons', (offset) => broker.call('lessons.list', { projectId, offset }));
}
