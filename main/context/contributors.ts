import type { AgentRole } from '@shared/domain/vocabulary';
import { briefContributions } from '../brief/contributions';
import { checkContributions } from '../checks/contributions';
import { groupContributions } from '../groups/contributions';
import { lessonContributions } from '../lessons/contributions';
import { modeContributions } from '../modes/contributions';
import { skillContributions } from '../skills/in-tasks';
import type { TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import type { Contribution } from './contribution';

const contributors = [
  modeContributions,
  checkContributions,
  groupContributions,
  briefContributions,
  lessonContributions,
  skillContributions,
];

export async function gatherContributions(run: TaskRun, record: TaskRecord, role: AgentRole): Promise<Contribution[]> {
  return (await Promise.all(contributors.map((contribute) => contribute(run, record, role)))).flat();
}
