export const groupKinds = ['team', 'attempts'] as const;
export type GroupKind = (typeof groupKinds)[number];

export const groupStatuses = [
  'running',
  'landing',
  'asking',
  'ready',
  'paused',
  'interrupted',
  'failed',
  'applied',
  'rolledBack',
  'cancelled',
] as const;
export type GroupStatus = (typeof groupStatuses)[number];

export const memberStates = [
  'waiting',
  'held',
  'running',
  'asking',
  'stopped',
  'failed',
  'done',
  'applied',
  'dropped',
] as const;
export type MemberState = (typeof memberStates)[number];

export const groupActions = ['post', 'pause', 'resume', 'land', 'undo', 'cancel', 'discard'] as const;
export type GroupAction = (typeof groupActions)[number];

export const memberActions = ['retry', 'accept', 'pick'] as const;
export type MemberAction = (typeof memberActions)[number];

/** Why a part waits for another. `chosen` is the user's word. */
export const orderReasons = ['files', 'mention', 'command', 'test', 'chosen'] as const;
export type OrderReason = (typeof orderReasons)[number];

export const MIN_MEMBERS = 2;
/** Each part has a worktree until all are landed, and a landing holds every part in memory. */
export const MAX_PARTS = 12;
/** Each attempt costs the whole plan again, and more than these no longer fit side by side. */
export const MAX_ATTEMPTS = 6;
export const DEFAULT_ATTEMPTS = 3;
/** Leaves two of the default five running places to other tasks. */
export const DEFAULT_WORKERS = 3;
/** A note for a teammate. Every part that starts later is sent it. */
export const MAX_POST_LENGTH = 2000;

/** Whether it moves on without a person. */
export function isGroupWorking(status: GroupStatus): boolean {
  return status === 'running' || status === 'landing';
}
