export const taskStatuses = [
  'draft',
  'queued',
  'analyzing',
  'clarifying',
  'awaitingPlanApproval',
  'approved',
  'executing',
  'awaitingToolApproval',
  'validating',
  'reviewing',
  'awaitingPatchApproval',
  'paused',
  'interrupted',
  'completed',
  'failed',
  'cancelled',
  'rolledBack',
] as const;
export type TaskStatus = (typeof taskStatuses)[number];

/** The statuses in which the engine has work to do. A stopped task goes on from one of them. */
export const workingStatuses = ['analyzing', 'approved', 'executing', 'validating', 'reviewing'] as const;
export type WorkingStatus = (typeof workingStatuses)[number];

const stops: TaskStatus[] = ['queued', 'paused', 'interrupted', 'failed', 'cancelled'];
const abandoned: TaskStatus[] = ['cancelled', 'rolledBack'];

const afterStop: TaskStatus[] = [...workingStatuses, 'awaitingPatchApproval', 'completed', ...abandoned];

const transitions: Record<TaskStatus, readonly TaskStatus[]> = {
  draft: ['queued', 'cancelled'],
  queued: [...workingStatuses, 'paused', 'interrupted', 'failed', 'cancelled'],
  analyzing: ['clarifying', 'awaitingToolApproval', 'awaitingPlanApproval', 'approved', 'completed', ...stops],
  clarifying: ['analyzing', 'executing', ...abandoned],
  awaitingPlanApproval: ['approved', 'analyzing', 'completed', ...abandoned],
  approved: ['executing', 'validating', ...stops],
  executing: ['clarifying', 'awaitingToolApproval', 'validating', ...stops],
  awaitingToolApproval: ['analyzing', 'executing', 'validating', 'reviewing', ...abandoned],
  validating: ['executing', 'awaitingToolApproval', 'reviewing', 'awaitingPatchApproval', 'completed', ...stops],
  reviewing: ['executing', 'awaitingToolApproval', 'awaitingPatchApproval', 'completed', ...stops],
  awaitingPatchApproval: ['approved', 'executing', 'validating', 'completed', ...abandoned],
  paused: afterStop,
  interrupted: afterStop,
  failed: afterStop,
  completed: ['analyzing', 'approved', 'rolledBack'],
  cancelled: ['completed', 'rolledBack'],
  rolledBack: ['completed'],
};

export function canMove(from: TaskStatus, to: TaskStatus): boolean {
  return transitions[from].includes(to);
}

export function isWorking(status: TaskStatus): status is WorkingStatus {
  return (workingStatuses as readonly TaskStatus[]).includes(status);
}

/** Whether the task moves on without a person. */
export function isRunning(status: TaskStatus): boolean {
  return status === 'queued' || isWorking(status);
}

/** Its change has been applied, committed or discarded, if it made one. */
export function isSettled(status: TaskStatus): boolean {
  return status === 'completed' || status === 'rolledBack';
}

export function isEnded(status: TaskStatus): boolean {
  return status === 'completed' || status === 'failed' || status === 'cancelled' || status === 'rolledBack';
}

export const taskActions = [
  'approve',
  'reject',
  'answer',
  'send',
  'pause',
  'resume',
  'cancel',
  'apply',
  'rollback',
  'choose',
  'recheck',
  'restore',
  'update',
  'rewind',
  'reapply',
  'commit',
] as const;
export type TaskAction = (typeof taskActions)[number];
