import type { Exclusions } from '@shared/domain/changes';
import type { Checkpoint } from '@shared/domain/checkpoint';
import type { TaskCommit } from '@shared/domain/commit';
import type { Message } from '@shared/domain/conversation';
import type { EventBody } from '@shared/domain/events';
import type { Landing } from '@shared/domain/landing';
import type { Limit } from '@shared/domain/limits';
import type { Prices } from '@shared/domain/model';
import type { Permit } from '@shared/domain/permit';
import type { PlanVersion } from '@shared/domain/plan';
import type { Check, Project } from '@shared/domain/project';
import type { Review } from '@shared/domain/review';
import type { Task, WaitingFor } from '@shared/domain/task';
import type { TaskStatus, WorkingStatus } from '@shared/domain/task-status';
import type { AgentRole, ApprovalMode, Provider, TaskBase, TaskMode } from '@shared/domain/vocabulary';
import type { ErrorCode, ErrorData } from '@shared/errors';
import type { Snapshot, Worktree } from '@shared/workers/exec';
import type { CheckOptions } from '../checks/tables';
import type { GroupOptions } from '../groups/tables';
import type { ConversationOptions } from '../conversation/options';
import type { ModeOptions, TaskProgress } from '../modes/options';
import type { Mandate } from '../queue/mandate';

// What the database holds, less the `tenant` column, which `Table` owns. Changing a shape here needs a migration.

export type ProjectRow = Project;

export interface SettingRow {
  name: string;
  value: unknown;
}

/** What a tenant's tasks cost on one day, in UTC. */
export interface SpendingRow {
  day: string;
  costUsd: number;
}

export interface TaskOptions extends ModeOptions, CheckOptions, GroupOptions, ConversationOptions {
  approval: ApprovalMode;
  base: TaskBase;
  checks: Check[];
  approvePlan: boolean;
  apply: boolean;
  inPlace: boolean;
  /** The saved profile that serves this task's roles, ahead of every other choice. */
  profile?: string;
  /** Of whoever last put it in the queue. Without one, a restart interrupts it there. */
  mandate?: Mandate;
  /** Digests of the idempotency key that the task was made with, and of the rest of that request. */
  idempotency?: { key: string; request: string };
}

/** What the limits count. */
export interface TaskCounters {
  rounds: number;
  repairs: number;
  /** The version of the patch that last went back for repair. */
  repairedPatch: number;
  /** Replies in a row that should have submitted a plan or a review, and did not. */
  invalidReplies: number;
  /** The digest of the last call, and how often in a row it was made. */
  lastCall: string;
  repeatedCalls: number;
  /** Between these sequences, hooks passed at the task's end and nothing else happened. */
  unchanged?: { from: number; to: number };
  questions: Partial<Record<AgentRole, number>>;
  /** How much of a limit had been used when the user let the task go on past it. */
  waived: Partial<Record<Limit, number>>;
}

export interface TaskRow {
  id: string;
  /** Counts a tenant's tasks in the order of their creation. */
  number: number;
  projectId: string;
  createdBy: string;
  title: string;
  goal: string;
  mode: TaskMode;
  options: TaskOptions;
  status: TaskStatus;
  /** The working status that the task is in, was last in, or will begin with. */
  resumeAt: WorkingStatus;
  waitingFor: WaitingFor | null;
  /** `environmentServer` is the address of a model that came from the caller's variables, and has not failed. */
  model: Task['model'] & { environmentServer: string | null; provider?: Provider; prices?: Prices | null };
  worktree: Worktree | null;
  /** The newest plan and patch; 0 before the first. */
  planVersion: number;
  planApproved: boolean;
  permits: Permit[];
  patchVersion: number;
  /** A rewind continues the coder's conversation in a new thread, so that the log stays append-only. */
  coderThread: string;
  excluded: Exclusions;
  /** The latest run of the checks on the user's present files. `tree` is null until they are merged. */
  trial: { choice: string; tree: string | null; running: boolean } | null;
  /** The patch to take along while the task moves onto the user's present files. */
  carry: { patchVersion: number; worktreeClosed: boolean } | null;
  /** Set while the worktree's files are being put back. They belong to no patch until that is done. */
  rewinding: { to: number; undo: number } | null;
  summary: string | null;
  /** Text for the model's next round. It waits here because nothing may come between a call and its result. */
  inbox: string[];
  counters: TaskCounters;
  progress?: TaskProgress | null;
  usage: Task['usage'];
  /** Set while the user's files are being written, so that a crash in the middle is noticed. */
  writing: 'apply' | 'rollback' | 'reapply' | 'landing' | null;
  applied: string[] | null;
  commit: TaskCommit | null;
  error: ErrorData | null;
  sequence: number;
  createdAt: string;
  updatedAt: string;
}

export interface EventRow {
  taskId: string;
  sequence: number;
  time: string;
  type: EventBody['type'];
  body: EventBody;
}

export interface MessageRow {
  taskId: string;
  /** One conversation with the model: a role's, or for the reviewer one for each patch. */
  thread: string;
  position: number;
  content: Message;
  createdAt: string;
}

export interface PlanRow extends PlanVersion {
  taskId: string;
  createdAt: string;
}

export interface ToolCallRow {
  taskId: string;
  id: string;
  thread: string;
  role: AgentRole;
  name: string;
  arguments: string;
  /** A call found `started` when its turn begins was cut short. */
  state: 'pending' | 'started' | 'finished';
  /** `allowed` and `refused` are the gate's; `approved` and `rejected` are the user's. */
  decision: 'allowed' | 'refused' | 'approved' | 'rejected' | null;
  /** What the user consented to for this call alone. If it would now do anything else, it asks again. */
  permits: Permit[];
  errorCode: ErrorCode | null;
  startedAt: string | null;
  finishedAt: string | null;
}

export interface PatchRow extends Snapshot {
  taskId: string;
  version: number;
  review: Review | null;
  createdAt: string;
}

export interface CheckpointRow extends Omit<Checkpoint, 'summary'> {
  taskId: string;
  summary: string | null;
  patchVersion: number;
  thread: string;
  messageCount: number;
  excluded: Exclusions;
  inbox: string[];
}

export interface LandingRow extends Landing {
  createdBy: string;
  /** `choice` is the key of the accepted part that the trial merged. */
  tasks: (Landing['tasks'][number] & { choice: string })[];
  /** The user's files when the trial's worktree was made. Null where there is no check, and so no worktree. */
  userTree: string | null;
}
