import type { Skill, SkillPage } from '../domain/skill';
import type { Params, Remote } from '../rpc/peer';
import type { BrokerProtocol } from './index';
import { readList } from './paging';

type Broker = Remote<BrokerProtocol>;

export function readSkills(broker: Broker, projectId?: string): Promise<Skill[]> {
  return readList('skills', (offset) => broker.call('skills.list', { projectId, offset }));
}

export async function readSkillText(broker: Broker, of: Params<BrokerProtocol, 'skills.read'>): Promise<SkillPage> {
  const whole = await broker.call('skills.read', of);
  while (whole.next !== null) {
    const { text, next } = await broker.call('skills.read', { ...of, startLine: whole.next });
    Object.assign(whole, { text: `${whole.text}\n${text}`, next });
  }
  return whole;
}
