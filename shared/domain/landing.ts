import Type, { type Static } from 'typebox';
import { landingStatuses } from './landing-rules';
import { ErrorSchema, nullable, oneOf, Strings, Time } from './schema';
import { checkKinds } from './vocabulary';

export const LandingRun = Type.Object({
  command: Type.String(),
  /** Null for the project's set-up command. */
  kind: nullable(oneOf(checkKinds)),
  /** `queued` waits for the checks of others, and `stopped` was cut short. */
  state: oneOf(['notRun', 'queued', 'running', 'passed', 'failed', 'stopped']),
  exitCode: nullable(Type.Integer()),
  /** Set where the command could not start, timed out or was stopped. */
  error: nullable(ErrorSchema),
  durationMs: nullable(Type.Integer()),
  /** What to give `artifacts.read`. Null until the command starts. */
  output: nullable(Type.Object({ taskId: Type.String(), artifact: Type.String() })),
});
export type LandingRun = Static<typeof LandingRun>;

export const LandingConflict = Type.Object({
  taskId: Type.String(),
  path: Type.String(),
  /** The earlier tasks whose changes are in the way. Empty where the user's own are. */
  otherTaskIds: Strings,
});
export type LandingConflict = Static<typeof LandingConflict>;

/** Several tasks that are checked as one change, and then applied all or none. */
export const Landing = Type.Object({
  id: Type.String(),
  projectId: Type.String(),
  /** In the order in which they are merged. */
  tasks: Type.Array(Type.Object({ id: Type.String(), title: Type.String() })),
  status: oneOf(landingStatuses),
  /** Whether it was asked to apply the tasks as soon as the checks pass. */
  apply: Type.Boolean(),
  conflicts: Type.Array(LandingConflict),
  setup: nullable(LandingRun),
  /** Each check that any of the tasks has, once. */
  checks: Type.Array(LandingRun),
  /** The git tree that the checks began on. */
  tree: nullable(Type.String()),
  /** The user's files changed between the trial and the apply, so the checks did not run on exactly the result. */
  stale: Type.Boolean(),
  /** What the trial's worktree lacks. */
  warnings: Strings,
  /** The paths written in the user's folder; null until they are. */
  applied: nullable(Strings),
  error: nullable(ErrorSchema),
  createdAt: Time,
  updatedAt: Time,
});
export type Landing = Static<typeof Landing>;
