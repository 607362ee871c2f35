import Type from 'typebox';
import {
  MAX_ATTACHMENTS,
  MAX_CRITERIA,
  MAX_CRITERION_LENGTH,
  MAX_TEXT_BYTES,
  MAX_TITLE_LENGTH,
} from '../domain/attachment-rules';
import { FileSides, Resolution, Selection } from '../domain/changes';
import { TaskEvent as TaskEventSchema } from '../domain/events';
import type { TaskEvent } from '../domain/events';
import { Upload } from '../domain/modes';
import { Permit } from '../domain/permit';
import { References } from '../domain/references';
import { exactly, nullable, oneOf } from '../domain/schema';
import { Task } from '../domain/task';
import { approvalModes, approvalScopes, modeEdits, taskBases, taskModes } from '../domain/vocabulary';
import { anyoneLooks, method } from './define';

/** Any unique prefix of a task's id. */
export const taskId = Type.String({ minLength: 1, maxLength: 64 });
/** Long enough for a pasted bug report with its logs, and short enough to leave a model room to work. */
const text = Type.String({ maxLength: 50_000 });
/** The task's `sequence` when the user saw what they decide on. The call is refused if the task has moved on since. */
export const seen = Type.Optional(Type.Integer());

const conversation = Type.String({ pattern: '^[A-Za-z0-9-]{1,64}$' });

/** What a request and a message both take. Mentions in the text, such as `@src/app.ts`, are references too. */
const inputs = {
  /** Text files and images. */
  attachments: Type.Optional(Type.Array(Upload, { maxItems: MAX_ATTACHMENTS })),
  references: Type.Optional(References),
  /** A mention that cannot be read refuses the call. Otherwise it stays text, and a notice says why. */
  strictMentions: Type.Optional(Type.Boolean()),
  /** What must hold when the task is done. */
  criteria: Type.Optional(Type.Array(Type.String({ maxLength: MAX_CRITERION_LENGTH }), { maxItems: MAX_CRITERIA })),
  /** The change goes back to the coder until the checks pass and the criteria are met. The text is the default one. */
  untilMet: Type.Optional(Type.Boolean()),
};

// An action returns as soon as it is recorded; the task then moves on by itself, and subscribers hear of it.
export const tasksApi = {
  'tasks.create': method(
    {
      projectId: Type.String(),
      /** It may be empty in the modes `review` and `fix`. */
      goal: text,
      mode: Type.Optional(oneOf(taskModes)),
      approval: Type.Optional(oneOf(approvalModes)),
      base: Type.Optional(oneOf(taskBases)),
      /** Command lines that replace the detected checks. */
      checks: Type.Optional(Type.Array(Type.String({ maxLength: 4096 }), { maxItems: 20 })),
      approvePlan: Type.Optional(Type.Boolean()),
      /** Applies the change if every check passes. */
      apply: Type.Optional(Type.Boolean()),
      /** A repeat of the call with this key, by the same user, gives the task that the first one made. */
      idempotencyKey: Type.Optional(Type.String({ minLength: 1, maxLength: 255 })),
      /** By default, the first line of the goal. */
      title: Type.Optional(Type.String({ maxLength: MAX_TITLE_LENGTH })),
      /** The name of a saved profile, which then serves all of the task's roles. */
      profile: Type.Optional(Type.String({ minLength: 1, maxLength: 200 })),
      /** Someone else's report of the problem. The model gets it as data. */
      issue: Type.Optional(Type.Union([Type.String({ maxLength: MAX_TEXT_BYTES }), Upload])),
      ...inputs,
      /** The conversation that it joins: a new id of the client's choosing, or one from `tasks.conversations`. */
      conversation: Type.Optional(conversation),
      /** The task in whose files the references are read, in place of the user's. */
      referencesFrom: Type.Optional(taskId),
      /** For mode `review`: a commit, a range, a patch or all that lies at a path, in place of the uncommitted work. */
      review: Type.Optional(
        Type.Union([
          exactly({ revision: Type.String({ minLength: 1, maxLength: 1024 }) }),
          exactly({ patch: Upload }),
          exactly({ path: Type.String({ minLength: 1, maxLength: 4096 }) }),
        ]),
      ),
    },
    Task,
    { needs: ({ mode = 'execute' }) => (modeEdits(mode) ? 'edit' : 'read') },
  ),
  /** Newest first. Pass `next` as `cursor` for the following page. */
  'tasks.list': method(
    { projectId: Type.Optional(Type.String()), cursor: Type.Optional(Type.String()) },
    Type.Object({ tasks: Type.Array(Task), next: nullable(Type.String()) }),
    anyoneLooks,
  ),
  /** Tasks with those that go on from them, the newest first, or only the one with `id`. Pass `next` as `before`. */
  'tasks.conversations': method(
    { projectId: Type.Optional(Type.String()), id: Type.Optional(conversation), before: Type.Optional(Type.Integer()) },
    Type.Object({
      conversations: Type.Array(
        Type.Object({
          id: Type.String(),
          projectId: Type.String(),
          title: Type.String(),
          updatedAt: Type.String(),
          /** Oldest first. */
          taskIds: Type.Array(Type.String()),
        }),
      ),
      next: nullable(Type.Integer()),
    }),
    anyoneLooks,
  ),
  'tasks.get': method({ taskId }, Task, anyoneLooks),
  'tasks.approve': method(
    {
      taskId,
      seen,
      /** For a plan: whether the task starts from the uncommitted work or from the last commit. */
      base: Type.Optional(oneOf(taskBases)),
      /** For a plan: those of its high-risk actions that are not to ask again. */
      allow: Type.Optional(Type.Array(Permit, { maxItems: 500 })),
      /** For a call; `once` by default. */
      scope: Type.Optional(oneOf(approvalScopes)),
    },
    Task,
    { needs: ({ scope }) => (scope === 'project' ? 'configure' : 'edit') },
  ),
  'tasks.reject': method({ taskId, seen, message: Type.Optional(text) }, Task, { needs: 'read' }),
  /** One answer for each question, in order. */
  'tasks.answer': method({ taskId, answers: Type.Array(text, { minItems: 1, maxItems: 50 }) }, Task, { needs: 'read' }),
  /**
   * Steers a running task's next round. To a waiting task it is the answer, the feedback or the next request. To an
   * applied task it begins a new one that continues it, which is then the task that is returned.
   */
  'tasks.send': method(
    {
      taskId,
      text,
      ...inputs,
      /** Makes it a comment on a line of a changed file, or a request to rewrite one hunk and nothing else. */
      about: Type.Optional(
        Type.Union([
          exactly({ path: Type.String(), line: Type.Integer({ minimum: 1 }) }),
          exactly({ hunk: Type.String() }),
        ]),
      ),
    },
    Task,
    { needs: 'read' },
  ),
  'tasks.pause': method({ taskId }, Task, { needs: 'anyone' }),
  'tasks.resume': method({ taskId, seen }, Task, { needs: 'read' }),
  'tasks.cancel': method({ taskId }, Task, { needs: 'anyone' }),
  /**
   * Applies the selection or, without one, all that is not excluded. Returns once the files are written. A conflict is
   * `PATCH_CONFLICT` with `context.paths`, and writes nothing; try again with a resolution for each, or leave them out.
   */
  'tasks.apply': method(
    { taskId, seen, ...Selection.properties, resolutions: Type.Optional(Type.Array(Resolution)) },
    Task,
    { needs: 'edit' },
  ),
  /** Undoes an applied task, or discards an unapplied one. */
  'tasks.rollback': method({ taskId, seen }, Task, { needs: 'edit' }),
  /** The artifact of a patch that `git apply` accepts; null if nothing has changed. */
  'tasks.diff': method({ taskId }, Type.Object({ artifact: nullable(Type.String()) }), anyoneLooks),
  'tasks.fileSides': method({ taskId, path: Type.String() }, FileSides, anyoneLooks),

  /** One page of the events after `after`. An empty page is the end. */
  'events.list': method(
    { taskId, after: Type.Integer({ minimum: 0 }) },
    Type.Array(Type.Unsafe<TaskEvent>(TaskEventSchema)),
    anyoneLooks,
  ),
  /** Starts the notifications of `ClientProtocol` on this connection, for one task or for all of the tenant's. */
  'events.subscribe': method({ taskId: Type.Optional(taskId) }, Type.Null(), anyoneLooks),

  /** The one way for bulk data: at most 64 KB a call. An artifact that does not exist yet is empty. */
  'artifacts.read': method(
    {
      taskId,
      artifact: Type.String({ pattern: '^[A-Za-z0-9][A-Za-z0-9._-]{0,200}$' }),
      offset: Type.Integer({ minimum: 0 }),
    },
    Type.Object({ base64: Type.String(), nextOffset: Type.Integer(), size: Type.Integer() }),
    anyoneLooks,
  ),
};
