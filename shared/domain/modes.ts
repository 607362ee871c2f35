import Type, { type Static } from 'typebox';
import { MAX_UPLOAD_BYTES } from './attachment-rules';
import { exactly, nullable, oneOf, Strings } from './schema';

/** A file as a client sends it. */
export const Upload = exactly({
  name: Type.String({ minLength: 1, maxLength: 255 }),
  /** Its real path, where the client knows it, for the rules on sensitive files. It is never opened. */
  path: Type.Optional(Type.String({ maxLength: 4096 })),
  /** In base64. */
  content: Type.String({ maxLength: Math.ceil(MAX_UPLOAD_BYTES / 3) * 4 }),
});
export type Upload = Static<typeof Upload>;

export const Attachment = Type.Object({
  kind: oneOf(['text', 'image', 'issue']),
  name: Type.String(),
  /** By the file's content, whatever its name says. */
  mediaType: oneOf(['text/plain', 'image/png', 'image/jpeg', 'image/gif', 'image/webp']),
  bytes: Type.Integer(),
  artifact: Type.String(),
  /** Set where it is what a reference pointed at, as that was then. `files` are those that it quotes. */
  reference: Type.Optional(
    Type.Object({
      kind: oneOf(['file', 'folder', 'symbol', 'changes', 'terminal', 'selection', 'output']),
      files: Strings,
    }),
  ),
  /** The event of the message that it came with. Absent for the request's own, and 0 for an earlier task's message. */
  sequence: Type.Optional(Type.Integer()),
});
export type Attachment = Static<typeof Attachment>;

/** A place that an answer names. It is verified if that line is there, which does not prove the claim about it. */
export const Citation = Type.Object({
  path: Type.String(),
  line: Type.Integer(),
  endLine: Type.Integer(),
  verified: Type.Boolean(),
  problem: nullable(oneOf(['noFile', 'noLine', 'blankLine', 'notShown'])),
  /** The first line that is cited, as the file has it. */
  excerpt: Type.String(),
});
export type Citation = Static<typeof Citation>;

export const StepProgress = Type.Object({
  /** Counted from 1. */
  step: Type.Integer(),
  title: Type.String(),
  /** `skipped` is a step of which the coder's finished turn has left no trace. */
  state: oneOf(['pending', 'running', 'done', 'skipped']),
  /** Of a step that was begun: the files that it names and that are unchanged, and the commands that have not passed. */
  missing: Strings,
});
export type StepProgress = Static<typeof StepProgress>;

/** Where a change does not fit the mode of its task. */
export const ModeWarning = Type.Object({
  kind: oneOf(['docsChangeCode', 'refactorChangesTests', 'refactorUnchecked']),
  paths: Strings,
});
export type ModeWarning = Static<typeof ModeWarning>;

export const modeFields = {
  /** The saved profile that the task was given as its own model. */
  profile: nullable(Type.String()),
  criteria: Strings,
  /** Whether it works until the criteria are met. */
  untilMet: Type.Boolean(),
  attachments: Type.Array(Attachment),
  /** The events of the messages that were sent while it ran, and that no model has been given yet. */
  queuedMessages: Type.Array(Type.Integer()),
  /** In mode `review`: the revision, the range, the path or the patch's name. Null for the uncommitted work. */
  reviewed: nullable(Type.String()),
  /** Of the approved plan. */
  steps: Type.Array(StepProgress),
  /** Of the latest answer, in mode `analyze`. */
  citations: Type.Array(Citation),
  warnings: Type.Array(ModeWarning),
};
