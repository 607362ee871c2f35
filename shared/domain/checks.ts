import Type, { type Static } from 'typebox';
import { oneOf } from './schema';
import { checkKinds } from './vocabulary';

export const CheckResult = Type.Object({
  command: Type.String(),
  kind: oneOf(checkKinds),
  passed: Type.Boolean(),
  /** The files have changed since this ran, so it is no evidence for them. */
  stale: Type.Boolean(),
  durationMs: Type.Integer(),
  runId: Type.String(),
  /** The artifact that holds the output. */
  output: Type.String(),
});
export type CheckResult = Static<typeof CheckResult>;

export const checkFields = {};
