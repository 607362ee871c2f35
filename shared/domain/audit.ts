import Type, { type Static } from 'typebox';
import { nullable } from './schema';

/** What happened. The log adds who did it, when, and the chain. */
export const AuditEntry = Type.Object({
  /** The task, if there is one. */
  runId: nullable(Type.String()),
  /** Such as `tool.edit_file`, `plan.approve` or `project.trust`. */
  action: Type.String(),
  resource: Type.String(),
  /** The gate's `allow`, `ask` or `deny`; a person's `approved` or `rejected`. */
  decision: Type.String(),
  reason: Type.String(),
});
export type AuditEntry = Static<typeof AuditEntry>;
