import type { ErrorData } from '../errors';
import type { Task } from './task';

export const landingStatuses = [
  'merging',
  'checking',
  'ready',
  'outdated',
  'applying',
  'applied',
  'failed',
  'cancelled',
  'interrupted',
] as const;
export type LandingStatus = (typeof landingStatuses)[number];

export const trialStatuses: LandingStatus[] = ['merging', 'checking'];

export const MIN_LANDED_TASKS = 2;
/** Both sides of every file of every task are in memory at once. */
export const MAX_LANDED_TASKS = 20;

/** Whether it moves on without a person. An apply with an error broke off, and could not be settled yet. */
export function isUnderWay({ status, error }: { status: LandingStatus; error: ErrorData | null }): boolean {
  return trialStatuses.includes(status) || (status === 'applying' && error === null);
}

export type LandingObstacle = 'inPlace' | 'notReady' | 'nothingAccepted';

/** What keeps a task out of a landing, if anything does. */
export function obstacleToLanding(
  task: Pick<Task, 'inPlace' | 'status' | 'changes' | 'excluded'>,
): LandingObstacle | null {
  if (task.inPlace) return 'inPlace';
  if (task.status !== 'awaitingPatchApproval') return 'notReady';
  return task.excluded.files.length === task.changes.length ? 'nothingAccepted' : null;
}
