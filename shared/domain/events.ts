import Type, { type Static, type TLiteral, type TObject, type TProperties } from 'typebox';
import { Checkpoint } from './checkpoint';
import { TaskCommit } from './commit';
import { hookEvents } from './hook-terms';
import { HookResult } from './hooks';
import { Citation } from './modes';
import { PlanVersion, Question } from './plan';
import { Review } from './review';
import { Denial } from './sandbox';
import { ErrorSchema, nullable, oneOf, Strings, Time } from './schema';
import { LimitReached, ToolRequest } from './task';
import { taskStatuses } from './task-status';
import { agentRoles, approvalScopes, checkKinds, runPurposes, taskModes } from './vocabulary';

function event<const Name extends string, Fields extends TProperties>(
  type: Name,
  fields: Fields,
): TObject<{ type: TLiteral<Name> } & Fields> {
  return Type.Object({ type: Type.Literal(type), ...fields });
}

const role = oneOf(agentRoles);
const callId = Type.String();

/** Things worth telling the user that change nothing. Clients word them by `notice`; `message` is the English text. */
const Notice = oneOf([
  'modelRetry',
  'workerRestarted',
  'checksNotTrusted',
  'checksRefused',
  'repairsExhausted',
  'reviewMissing',
  'noChanges',
  'workspaceWarning',
  'checksQueued',
  'queueWaits',
  'overlap',
  'rejectionLapsed',
  'imagesUnseen',
  'qualityGate',
  'newTests',
  'noBaseline',
  'nothingFails',
  'oldFailures',
  'modeWarning',
  'reviewPart',
  'detachedPatch',
  'rawRequests',
  'mcpServer',
  'hook',
  'goalPursued',
  'goalUnmet',
  'notCompacted',
  'mentionUnread',
]);

export const EventBody = Type.Union([
  /** `continues` is the applied task whose conversation and plan this one takes over. */
  event('session-started', { goal: Type.String(), mode: oneOf(taskModes), continues: Type.Optional(Type.String()) }),
  event('status-changed', { from: oneOf(taskStatuses), to: oneOf(taskStatuses) }),
  /** `about` is the place in the diff that it comments on, such as `src/app.ts:12`. */
  event('user-message', { text: Type.String(), about: Type.Optional(Type.String()) }),
  /** The model has been given the messages of these events, which were sent while the task ran. */
  event('messages-taken', { sequences: Type.Array(Type.Integer()) }),
  /** A whole reply. It replaces the deltas streamed before it. */
  event('assistant-message', { role, text: Type.String() }),
  event('questions-required', { callId, questions: Type.Array(Question) }),
  event('questions-answered', { callId, answers: Strings }),
  /** `edited` marks a version that the user made. */
  event('plan-required', { plan: PlanVersion, edited: Type.Optional(Type.Boolean()) }),
  event('plan-approved', { planVersion: Type.Integer(), inAdvance: Type.Boolean() }),
  event('plan-rejected', { planVersion: Type.Integer(), feedback: Type.String() }),
  event('worktree-ready', { worktree: Type.String(), branch: Type.String() }),
  /** Each `tool-start` is followed by one `tool-result`. A call that asks first starts after its answer. */
  event('tool-start', {
    callId,
    role,
    tool: Type.String(),
    subject: Type.String(),
    reason: Type.String(),
    /** How many subagents deep the call is. */
    depth: Type.Optional(Type.Integer()),
  }),
  /** `preview` is the start of what the model was told. */
  event('tool-result', {
    callId,
    tool: Type.String(),
    error: nullable(ErrorSchema),
    preview: Type.String(),
    durationMs: Type.Integer(),
  }),
  event('approval-required', { request: ToolRequest }),
  event('approval-answered', {
    callId,
    approved: Type.Boolean(),
    message: Type.String(),
    scope: Type.Optional(oneOf(approvalScopes)),
  }),
  /** `output` is an artifact that grows while the command runs. `callId` is null for the engine's own checks, and for the project's set-up command, whose `check` is null too. */
  event('command-started', {
    runId: Type.String(),
    callId: nullable(callId),
    command: Type.String(),
    check: nullable(oneOf(checkKinds)),
    output: Type.String(),
    purpose: Type.Optional(oneOf(runPurposes)),
    /** Set for a background job, which outlasts its call. */
    job: Type.Optional(Type.Object({ port: nullable(Type.Integer()) })),
  }),
  /** `error` is set where the command could not start, timed out or was stopped. */
  event('command-finished', {
    runId: Type.String(),
    passed: Type.Boolean(),
    exitCode: nullable(Type.Integer()),
    error: nullable(ErrorSchema),
    durationMs: Type.Integer(),
    denials: Type.Optional(Type.Array(Denial)),
  }),
  /** Once it has ended. `rewrote` says that it changed the file at `path`, which the model had just edited. */
  event('hook-ran', {
    hookId: Type.String(),
    hookEvent: oneOf(hookEvents),
    command: Type.String(),
    callId: nullable(callId),
    path: nullable(Type.String()),
    rewrote: Type.Boolean(),
    ...HookResult.properties,
  }),
  event('repair-started', { attempt: Type.Integer(), of: Type.Integer() }),
  event('changes-updated', { files: Type.Integer(), additions: Type.Integer(), deletions: Type.Integer() }),
  event('review-completed', { review: Review }),
  event('patch-required', {}),
  /** How many whole files, and how many hunks of other files, are now left out. */
  event('choice-changed', { files: Type.Integer(), hunks: Type.Integer() }),
  event('recheck-started', {}),
  event('file-restored', { path: Type.String() }),
  /** The coder is asked to redo the files in `conflicts`. */
  event('updated-from-checkout', { conflicts: Strings }),
  event('checkpoint-saved', { checkpoint: Checkpoint }),
  /** Both are checkpoints' numbers. The model no longer knows of what happened after `to`. */
  event('rewound', { to: Type.Integer(), undo: Type.Integer() }),
  /** The first model failed for good, and the role goes on with the second. */
  event('model-switched', { role, failed: Type.String(), model: Type.String(), cause: Type.String() }),
  /** `summarised` is false where older steps were left out with no summary. */
  event('context-compacted', {
    role,
    tokensBefore: Type.Integer(),
    tokensAfter: Type.Integer(),
    summarised: Type.Boolean(),
  }),
  /** `step` counts from 1. */
  event('step-progress', {
    step: Type.Integer(),
    title: Type.String(),
    state: oneOf(['pending', 'running', 'done', 'skipped']),
  }),
  /** Of the answer before it. `sentBack` says that the model is asked to correct those that are wrong. */
  event('citations-checked', { citations: Type.Array(Citation), sentBack: Type.Boolean() }),
  event('board-message', { sender: Type.String(), text: Type.String() }),
  event('lessons-recalled', { count: Type.Integer() }),
  /** `asset` is its name in `assets.list`. */
  event('asset-deleted', { asset: Type.String() }),
  event('limit-reached', LimitReached.properties),
  event('notice', { notice: Notice, message: Type.String() }),
  event('committed', { commit: TaskCommit }),
  /** `landingId` is set where it was applied together with other tasks. */
  event('applied', { paths: Strings, landingId: Type.Optional(Type.String()) }),
  /** `paths` is empty where an unapplied task was discarded. */
  event('rolled-back', { paths: Strings }),
  event('completed', {}),
  event('failed', { error: ErrorSchema }),
  event('interrupted', { error: ErrorSchema }),
]);
export type EventBody = Static<typeof EventBody>;

export const TaskEvent = Type.Intersect([
  Type.Object({ version: Type.Literal(1), taskId: Type.String(), sequence: Type.Integer(), time: Time }),
  EventBody,
]);
export type TaskEvent = { version: 1; taskId: string; sequence: number; time: string } & EventBody;

/** Streamed to live clients and never stored. */
export const MessageDelta = Type.Object({
  version: Type.Literal(1),
  taskId: Type.String(),
  time: Time,
  type: Type.Literal('message-delta'),
  role,
  channel: oneOf(['text', 'reasoning']),
  text: Type.String(),
});
export type MessageDelta = Static<typeof MessageDelta>;
