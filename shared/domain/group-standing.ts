import Type, { type Static } from 'typebox';
import { Part } from './group';
import { groupActions, groupKinds, groupStatuses, memberActions, memberStates } from './group-rules';
import { Landing } from './landing';
import { ErrorSchema, nullable, oneOf, Time } from './schema';
import { taskStatuses } from './task-status';

/** What attempts are compared by. */
export const Figures = Type.Object({
  verdict: oneOf(['passed', 'failed', 'notRun', 'unchecked']),
  checks: Type.Object({ passed: Type.Integer(), failed: Type.Integer(), total: Type.Integer() }),
  /** The test files that the change makes prove less. */
  weakenedTests: Type.Integer(),
  /** Null until the change is reviewed. */
  findings: nullable(
    Type.Object({ critical: Type.Integer(), high: Type.Integer(), medium: Type.Integer(), low: Type.Integer() }),
  ),
  files: Type.Integer(),
  additions: Type.Integer(),
  deletions: Type.Integer(),
  tokens: Type.Integer(),
  costUsd: Type.Number(),
  runningMs: Type.Integer(),
});
export type Figures = Static<typeof Figures>;

/** A part of a team, or an attempt. */
export const Member = Type.Object({
  ...Type.Omit(Part, ['grant']).properties,
  /** The saved model profile that was chosen for it. */
  profile: nullable(Type.String()),
  state: oneOf(memberStates),
  actions: Type.Array(oneOf(memberActions)),
  /** The task that has claimed it. */
  task: nullable(
    Type.Object({ id: Type.String(), status: oneOf(taskStatuses), sequence: Type.Integer(), model: Type.String() }),
  ),
  figures: nullable(Figures),
  /** From 1, among the attempts that have finished with a change. */
  rank: nullable(Type.Integer()),
  /** A part that it built on has changed since. */
  outdated: Type.Boolean(),
  /** The tasks of its earlier tries, oldest first. */
  formerTaskIds: Type.Array(Type.String()),
});
export type Member = Static<typeof Member>;

export const GroupSummary = Type.Object({
  id: Type.String(),
  kind: oneOf(groupKinds),
  projectId: Type.String(),
  title: Type.String(),
  status: oneOf(groupStatuses),
  /** How many members it has, and how many of them are done or applied. */
  size: Type.Integer(),
  done: Type.Integer(),
  createdAt: Time,
});
export type GroupSummary = Static<typeof GroupSummary>;

/** Several tasks that carry out one approved plan: a part of it each, or each the whole. */
export const Group = Type.Object({
  ...GroupSummary.properties,
  /** The task that held the plan. It is completed, and changes nothing itself. */
  planTaskId: Type.String(),
  workers: Type.Integer(),
  /** Whether the parts are applied as soon as the checks pass on all of them together. */
  apply: Type.Boolean(),
  actions: Type.Array(oneOf(groupActions)),
  members: Type.Array(Member),
  /** The newest trial of the parts together. */
  landing: nullable(Landing),
  messageCount: Type.Integer(),
  error: nullable(ErrorSchema),
});
export type Group = Static<typeof Group>;
