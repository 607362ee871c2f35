import Type, { type Static } from 'typebox';
import { Change, Exclusions } from './changes';
import { checkFields, CheckResult } from './checks';
import { commandKinds } from './command-kinds';
import { TaskCommit } from './commit';
import { GroupMembership } from './group';
import { limits } from './limits';
import { McpRequest } from './mcp';
import { modeFields } from './modes';
import { Permit } from './permit';
import { PlanVersion, Question } from './plan';
import { Review } from './review';
import { ErrorSchema, nullable, oneOf, Strings, Time } from './schema';
import { taskActions, taskStatuses } from './task-status';
import { approvalModes, riskLevels, taskBases, taskModes } from './vocabulary';

/** A script of a `package.json` that differs from the task's base. Null is a script that is not there. */
export const ChangedScript = Type.Object({
  path: Type.String(),
  name: Type.String(),
  before: nullable(Type.String()),
  after: Type.String(),
});
export type ChangedScript = Static<typeof ChangedScript>;

export const ToolRequest = Type.Object({
  callId: Type.String(),
  tool: Type.String(),
  /** The exact arguments that an approval is bound to. */
  args: Type.Record(Type.String(), Type.Unknown()),
  /** The command line or the paths, in one line. */
  subject: Type.String(),
  risk: oneOf(riskLevels),
  why: oneOf([
    'strictMode',
    'unplannedFile',
    'unplannedCommand',
    'highRiskCommand',
    'deletion',
    'protectedFile',
    'sensitiveFile',
    'outsideWorkspace',
    'changedScript',
    'liftRestriction',
    'mcpTool',
    'mcpToolChanged',
    'hook',
    'webFetch',
    'webSearch',
  ]),
  commandKind: Type.Optional(oneOf(commandKinds)),
  scripts: Type.Optional(Type.Array(ChangedScript)),
  mcp: Type.Optional(McpRequest),
  /** All that an approval consents to. */
  permits: Type.Array(Permit),
});
export type ToolRequest = Static<typeof ToolRequest>;

export const LimitReached = Type.Object({
  limit: oneOf(limits),
  value: Type.Number(),
});
export type LimitReached = Static<typeof LimitReached>;

export const WaitingFor = Type.Union([
  Type.Object({ kind: Type.Literal('answers'), callId: Type.String(), questions: Type.Array(Question) }),
  /** `uncommitted` counts the user's uncommitted files when the plan was made. It is 0 where there is no commit to choose instead. */
  Type.Object({ kind: Type.Literal('plan'), version: Type.Integer(), uncommitted: Type.Integer() }),
  Type.Object({ kind: Type.Literal('tool'), ...ToolRequest.properties }),
  Type.Object({ kind: Type.Literal('patch') }),
  Type.Object({ kind: Type.Literal('limit'), ...LimitReached.properties }),
]);
export type WaitingFor = Static<typeof WaitingFor>;

export { CheckResult };

export const Task = Type.Object({
  id: Type.String(),
  projectId: Type.String(),
  projectPath: Type.String(),
  title: Type.String(),
  goal: Type.String(),
  mode: oneOf(taskModes),
  approval: oneOf(approvalModes),
  base: oneOf(taskBases),
  status: oneOf(taskStatuses),
  /** What the broker would accept now. Clients offer these and hold no rules of their own. */
  actions: Type.Array(oneOf(taskActions)),
  model: Type.Object({ name: Type.String(), scripted: Type.Boolean() }),
  /** Whether it edits, has edited or is going to edit the user's own files, with no worktree. */
  inPlace: Type.Boolean(),
  worktree: nullable(Type.String()),
  branch: nullable(Type.String()),
  waitingFor: nullable(WaitingFor),
  /** The newest version. */
  plan: nullable(PlanVersion),
  /** What the user has ticked, or allowed for this task. */
  permits: Type.Array(Permit),
  changes: Type.Array(Change),
  /** What the user has rejected of `changes`; after an apply, what was left out. */
  excluded: Exclusions,
  /** The git tree that `changes` lead to. */
  tree: nullable(Type.String()),
  /** The command lines that the task is checked with. */
  checkCommands: Strings,
  /** The latest run of each. */
  checks: Type.Array(CheckResult),
  /** `passed` only when every check ran on the accepted part of the change and passed; `unchecked` when there are none. */
  verdict: oneOf(['passed', 'failed', 'notRun', 'unchecked']),
  /** The review of the present files. */
  review: nullable(Review),
  /** The model's last words: an account of the change, or the answer in `analyze` mode. */
  summary: nullable(Type.String()),
  /** The paths that apply wrote in the user's folder; null if the task has not been applied. */
  applied: nullable(Strings),
  /** The newest commit that the user has made of the change. */
  commit: nullable(TaskCommit),
  /** `costUsd` counts only models that have prices. */
  usage: Type.Object({
    rounds: Type.Integer(),
    inputTokens: Type.Integer(),
    outputTokens: Type.Integer(),
    toolCalls: Type.Integer(),
    runningMs: Type.Integer(),
    costUsd: Type.Number(),
  }),
  ...checkFields,
  ...modeFields,
  /** The team, or the attempts at one plan, that it belongs to. */
  group: nullable(GroupMembership),
  error: nullable(ErrorSchema),
  /** The sequence of the task's newest event. Of two copies of a task, the one with the higher number is newer. */
  sequence: Type.Integer(),
  createdAt: Time,
  updatedAt: Time,
});
export type Task = Static<typeof Task>;
