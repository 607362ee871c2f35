import Type, { type Static } from 'typebox';
import { auditDecisions, auditKinds } from './audit-terms';
import { nullable, oneOf, Strings, Time } from './schema';

/** What happened. The log adds who did it, when, and the chain. */
export const AuditEntry = Type.Object({
  /** The task, if there is one. */
  runId: nullable(Type.String()),
  /** Such as `tool.edit_file`, `plan.approve` or `projects.trust`. */
  action: Type.String(),
  resource: Type.String(),
  /** One of `auditDecisions`. */
  decision: Type.String(),
  reason: Type.String(),
});
export type AuditEntry = Static<typeof AuditEntry>;

export const AuditRecord = Type.Object({
  seq: Type.Integer(),
  ts: Time,
  tenant: Type.String(),
  user: Type.String(),
  role: Type.String(),
  ...AuditEntry.properties,
  prevHash: Type.String(),
  hash: Type.String(),
});
export type AuditRecord = Static<typeof AuditRecord>;

/** A record must match all that is given. */
export const AuditFilter = Type.Object({
  kind: Type.Optional(oneOf(auditKinds)),
  decision: Type.Optional(oneOf(auditDecisions)),
  /** The start of an action's name. */
  action: Type.Optional(Type.String({ maxLength: 200 })),
  user: Type.Optional(Type.String({ maxLength: 256 })),
  /** The start of a task's id. The task need not exist any more. */
  task: Type.Optional(Type.String({ minLength: 1, maxLength: 64 })),
  /** Anywhere in the user, the action, the resource or the reason, in any letter case. */
  text: Type.Optional(Type.String({ maxLength: 1000 })),
});
export type AuditFilter = Static<typeof AuditFilter>;

export const ChainReport = Type.Object({
  ok: Type.Boolean(),
  /** The first `seq` that cannot be trusted. */
  brokenAt: nullable(Type.Integer()),
  problem: nullable(oneOf(['changed', 'misplaced', 'unlinked', 'truncated', 'headDiffers', 'headMissing'])),
  /** How many records are sound, and the hash of the last of them. */
  records: Type.Integer(),
  hash: Type.String(),
});
export type ChainReport = Static<typeof ChainReport>;

/** The first items of a list, and how many `more` it has. */
const Listed = Type.Object({ items: Strings, more: Type.Integer() });
export type Listed = Static<typeof Listed>;

export const Receipt = Type.Object({
  taskId: Type.String(),
  read: Listed,
  searched: Listed,
  /** By a tool or by a command, also where that was undone later. */
  wrote: Listed,
  applied: Listed,
  ran: Type.Object({
    items: Type.Array(
      Type.Object({ command: Type.String(), exitCode: nullable(Type.Integer()), errorCode: nullable(Type.String()) }),
    ),
    more: Type.Integer(),
  }),
  /** One for each server. */
  sent: Type.Array(
    Type.Object({
      origin: Type.String(),
      local: Type.Boolean(),
      requests: Type.Integer(),
      bytes: Type.Integer(),
      files: Listed,
      commandOutput: Type.Boolean(),
    }),
  ),
  /** What the gate, offline mode or a person stopped. */
  refused: Listed,
});
export type Receipt = Static<typeof Receipt>;
