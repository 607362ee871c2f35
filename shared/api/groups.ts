import Type from 'typebox';
import { BoardMessage, Layout, Part } from '../domain/group';
import { Group, GroupSummary } from '../domain/group-standing';
import { groupKinds, MAX_ATTEMPTS, MAX_PARTS, MAX_POST_LENGTH, MIN_MEMBERS } from '../domain/group-rules';
import { Permit } from '../domain/permit';
import { nullable, oneOf } from '../domain/schema';
import { taskBases } from '../domain/vocabulary';
import { anyoneLooks, method } from './define';
import { seen, taskId } from './tasks';

/** Any unique prefix of a group's id. */
const groupId = Type.String({ minLength: 1, maxLength: 64 });
const member = { groupId, number: Type.Integer({ minimum: 1 }) };
const parts = Type.Optional(Layout);

/** Starting a group approves the plan that waits, so it takes what `tasks.approve` does. */
const approval = {
  taskId,
  seen,
  base: Type.Optional(oneOf(taskBases)),
  allow: Type.Optional(Type.Array(Permit, { maxItems: 500 })),
  /** How many members work at once. */
  workers: Type.Optional(Type.Integer({ minimum: 1, maximum: MAX_PARTS })),
};

const edits = { needs: 'edit' } as const;

// Whoever has subscribed to the task that held the plan hears `groupChanged`. Members are heard of as any task is.
export const groupsApi = {
  /** How a waiting plan would be split: by the rules, or as `parts` says. It may give a single part. */
  'groups.split': method({ taskId, parts }, Type.Object({ parts: Type.Array(Part) }), anyoneLooks),
  'groups.startTeam': method({ ...approval, parts, apply: Type.Optional(Type.Boolean()) }, Group, edits),
  /** One attempt for each of `profiles`. Null is the model that any task would get. */
  'groups.startAttempts': method(
    {
      ...approval,
      profiles: Type.Array(nullable(Type.String({ minLength: 1, maxLength: 200 })), {
        minItems: MIN_MEMBERS,
        maxItems: MAX_ATTEMPTS,
      }),
    },
    Group,
    edits,
  ),
  'groups.get': method({ groupId }, Group, anyoneLooks),
  /** The newest twenty, newest first. */
  'groups.list': method(
    { projectId: Type.Optional(Type.String()), kind: Type.Optional(oneOf(groupKinds)) },
    Type.Object({ groups: Type.Array(GroupSummary) }),
    anyoneLooks,
  ),
  /** One page of the board's messages after `after`. An empty page is the end. */
  'groups.messages': method({ groupId, after: Type.Integer({ minimum: 0 }) }, Type.Array(BoardMessage), anyoneLooks),
  'groups.post': method({ groupId, text: Type.String({ maxLength: MAX_POST_LENGTH }) }, Group, edits),
  'groups.pause': method({ groupId }, Group, { needs: 'anyone' }),
  /** Also resumes each member that is paused or interrupted, or has failed in a way that can be resumed. */
  'groups.resume': method({ groupId }, Group, edits),
  /** Stops every member for good. Their worktrees and diffs are kept. */
  'groups.cancel': method({ groupId }, Group, { needs: 'anyone' }),
  /** Discards every member that is not applied. Their diffs can still be had. */
  'groups.discard': method({ groupId }, Group, edits),
  /** Cancels a member's task, and starts another from the present results of its predecessors. */
  'groups.retry': method(member, Group, edits),
  /** Lets the team go on from a part whose own checks fail. Those on all parts together must still pass. */
  'groups.accept': method({ ...member, seen }, Group, edits),
  /** Applies all parts or none. Without a trial that has passed, it starts one that applies them, and returns at once. */
  'groups.land': method({ groupId }, Group, edits),
  /** Rolls back every applied member, or none. */
  'groups.undo': method({ groupId }, Group, edits),
  /** Applies one attempt as `tasks.apply` does, unless another is applied. */
  'groups.pick': method({ ...member, seen }, Group, edits),
};
