import type { Lesson } from '../domain/lesson';
import type { Remote } from '../rpc/peer';
import type { BrokerProtocol } from '.';

export async function readAllLessons(broker: Remote<BrokerProtocol>, projectId: string): Promise<Lesson[]> {
  const all: Lesson[] = [];
  for (let offset: number | null = 0; offset !== null;) {
    const page: { lessons: Lesson[]; next: number | null } = await broker.call('lessons.list', { projectId, offset });
    all.push(...page.lessons);
    offset = page.next;
  }
  return all;
}
