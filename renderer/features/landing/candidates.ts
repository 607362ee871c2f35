import { acceptanceUnder } from '@shared/domain/exclusions';
import { type LandingObstacle, obstacleToLanding } from '@shared/domain/landing-rules';
import type { Task } from '@shared/domain/task';

export interface Candidate {
  task: Task;
  obstacle: Exclude<LandingObstacle, 'notReady'> | 'notAllowed' | null;
}

/** The tasks that wait with a change, oldest first. Those that cannot be landed are kept, so as to say why. */
export function candidatesAmong(newestFirst: Task[], projectId: string): Candidate[] {
  return newestFirst.toReversed().flatMap((task): Candidate[] => {
    const obstacle = obstacleToLanding(task);
    if (task.projectId !== projectId || task.status !== 'awaitingPatchApproval' || obstacle === 'notReady') return [];
    // Attempts are rivals, of which one is picked.
    if (task.group?.kind === 'attempts') return [];
    return [{ task, obstacle: obstacle ?? (task.actions.includes('apply') ? null : 'notAllowed') }];
  });
}

export function landableAmong(newestFirst: Task[], projectId: string): Task[] {
  return candidatesAmong(newestFirst, projectId).flatMap(({ task, obstacle }) => (obstacle ? [] : [task]));
}

export function acceptedPaths({ changes, excluded }: Task): string[] {
  const acceptanceOf = acceptanceUnder(excluded);
  return changes.filter((change) => acceptanceOf(change) !== 'rejected').map(({ path }) => path);
}
