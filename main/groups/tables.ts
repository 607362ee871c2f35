import type { Selection } from '@shared/domain/changes';
import type { BoardMessage, GroupMembership, Part } from '@shared/domain/group';
import type { GroupKind } from '@shared/domain/group-rules';
import type { Plan } from '@shared/domain/plan';
import type { ErrorData } from '@shared/errors';
import type { PinnedBase, TreePair } from '@shared/workers/exec';
import { boolean, entity, integer, json, key, optional, text } from '../store/columns';

/** The result of an earlier part, as it was when a later one was claimed. */
export interface Predecessor {
  taskId: string;
  /** The key of its accepted part. */
  choice: string;
  /** Null where it has none. */
  change: (TreePair & Selection) | null;
  /** The `package.json` files that it changed. */
  manifests: string[];
}

export interface GroupOptions {
  group?: GroupMembership;
  /** What a member's worktree starts from. */
  startsFrom?: { base: PinnedBase; predecessors: Predecessor[] };
}

export interface GroupRow {
  id: string;
  kind: GroupKind;
  projectId: string;
  planTaskId: string;
  title: string;
  /** What the user said while the plan was made. */
  remarks: string;
  base: PinnedBase;
  workers: number;
  apply: boolean;
  /** While it is set, no part is claimed and no trial begins by itself. */
  stopped: 'paused' | 'cancelled' | null;
  /** `trees` names the results that the landing was started for. */
  trial: { landingId: string; trees: string } | null;
  /** Why the last part or trial could not be started. */
  error: ErrorData | null;
  createdAt: string;
}

export interface PartRow extends Part {
  groupId: string;
  /** Its share of the plan. */
  content: Plan;
  profile: string | null;
  /** The claim. */
  taskId: string | null;
  /** The key of a change that the user lets pass although its checks fail. */
  acceptedChoice: string | null;
  formerTaskIds: string[];
}

export interface BoardMessageRow extends BoardMessage {
  groupId: string;
}

export const groupTables = {
  groups: entity<GroupRow>('task_groups', {
    id: key(text),
    kind: text,
    projectId: text,
    planTaskId: text,
    title: text,
    remarks: text,
    base: json,
    workers: integer,
    apply: boolean,
    stopped: optional(text),
    trial: optional(json),
    error: optional(json),
    createdAt: text,
  }),
  groupParts: entity<PartRow>('group_parts', {
    groupId: key(text),
    number: key(integer),
    title: text,
    steps: json,
    after: json,
    content: json,
    grant: json,
    profile: optional(text),
    taskId: optional(text),
    acceptedChoice: optional(text),
    formerTaskIds: json,
  }),
  boardMessages: entity<BoardMessageRow>('board_messages', {
    groupId: key(text),
    number: key(integer),
    part: optional(integer),
    sender: text,
    text,
    createdAt: text,
  }),
};
