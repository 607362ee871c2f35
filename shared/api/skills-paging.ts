import type { Skill, SkillPage } from '../domain/skill';
import type { Params, Remote } from '../rpc/peer';
import type { BrokerProtocol } from './index';

type Broker = Remote<BrokerProtocol>;

export async function readSkills(broker: Broker, projectId?: string): Promise<Skill[]> {
  const all: Skill[] = [];
  for (let offset: number | null = 0; offset !== null;) {
    const page: { skills: Skill[]; next: number | null } = await broker.call('skills.list', { projectId, offset });
    all.push(...page.skills);
    offset = page.next;
  }
  return all;
}

export async function readSkillText(broker: Broker, of: Params<BrokerProtocol, 'skills.read'>): Promise<SkillPage> {
  const whole = await broker.call('skills.read', of);
  while (whole.next !== null) {
    const { text, next } = await broker.call('skills.read', { ...of, startLine: whole.next });
    Object.assign(whole, { text: `${whole.text}\n${text}`, next });
  }
  return whole;
}
