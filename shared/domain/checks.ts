import Type, { type Static } from 'typebox';
import { severities } from './review';
import { exactly, nullable, oneOf } from './schema';
import { checkKinds } from './vocabulary';

/** Against the files that the task started from. What has `changed` failed there too, but in another way. */
export const origins = ['new', 'changed', 'old'] as const;
export type Origin = (typeof origins)[number];

export const Diagnostic = Type.Object({
  severity: oneOf(['error', 'warning']),
  /** Null where the tool named no file of the project. */
  path: nullable(Type.String()),
  line: nullable(Type.Integer()),
  column: nullable(Type.Integer()),
  message: Type.String(),
  /** The tool's name for the rule, such as `TS2322`. */
  code: Type.Optional(Type.String()),
  /** The test that failed, after its groups, joined by ` > `. */
  test: Type.Optional(Type.String()),
  /** The file that holds the test; `path` is where it went wrong. */
  testFile: Type.Optional(Type.String()),
  /** The project's own frames, innermost first, where there is more than the one place. */
  stack: Type.Optional(
    Type.Array(Type.Object({ path: Type.String(), line: nullable(Type.Integer()), column: nullable(Type.Integer()) })),
  ),
  /** Absent where there is no baseline. */
  origin: Type.Optional(oneOf(origins)),
});
export type Diagnostic = Static<typeof Diagnostic>;

export const TestCounts = Type.Object({ passed: Type.Integer(), failed: Type.Integer(), skipped: Type.Integer() });
export type TestCounts = Static<typeof TestCounts>;

export const CheckSummary = Type.Object({
  /** Null where the tool gave no count. */
  tests: nullable(TestCounts),
  errors: Type.Integer(),
  warnings: Type.Integer(),
  /** In percent, of lines where the tool counts them. */
  coverage: nullable(Type.Number()),
  /** How many of the errors have each origin. Null where the check passed, or has no baseline. */
  origins: nullable(Type.Object({ new: Type.Integer(), changed: Type.Integer(), old: Type.Integer() })),
});
export type CheckSummary = Static<typeof CheckSummary>;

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
  ...CheckSummary.properties,
  /** The narrower command that failed, where the whole check was therefore not run. */
  part: nullable(Type.String()),
});
export type CheckResult = Static<typeof CheckResult>;

/** As many as a task may have. */
const MAX_REQUIRED_CHECKS = 20;

export const QualityGate = exactly({
  /** Command lines. */
  requiredChecks: Type.Array(Type.String({ maxLength: 4096 }), { maxItems: MAX_REQUIRED_CHECKS }),
  /** In percent. */
  minCoverage: nullable(Type.Number({ minimum: 0, maximum: 100 })),
  /** The gravest security or quality finding that may stay open. */
  maxSeverity: nullable(oneOf(severities)),
});
export type QualityGate = Static<typeof QualityGate>;

export const noGate: QualityGate = { requiredChecks: [], minCoverage: null, maxSeverity: null };

const passed = Type.Boolean();

export const GateCondition = Type.Union([
  Type.Object({ kind: Type.Literal('check'), passed, command: Type.String(), ran: Type.Boolean() }),
  Type.Object({ kind: Type.Literal('coverage'), passed, minimum: Type.Number(), actual: nullable(Type.Number()) }),
  Type.Object({
    kind: Type.Literal('findings'),
    passed,
    maxSeverity: oneOf(severities),
    /** Those above the severity, by their `index` in the review. Null where the change has no review. */
    findings: nullable(Type.Array(Type.Object({ index: Type.Integer(), dismissed: Type.Boolean() }))),
  }),
]);
export type GateCondition = Static<typeof GateCondition>;

export const GateResult = Type.Object({
  passed,
  /** A person has let this change through all the same. */
  overridden: Type.Boolean(),
  conditions: Type.Array(GateCondition),
});
export type GateResult = Static<typeof GateResult>;

export const NewTest = Type.Object({
  path: Type.String(),
  name: Type.String(),
  /** On the code that the task started from. `sameFile` is a test that cannot be parted from the change. */
  withoutChange: oneOf(['fails', 'passes', 'doesNotLoad', 'sameFile', 'unknown']),
});
export type NewTest = Static<typeof NewTest>;

export const NewTests = Type.Object({
  /** The task changed nothing but tests, so there was no change to take away. */
  onlyTests: Type.Boolean(),
  tests: Type.Array(NewTest),
});
export type NewTests = Static<typeof NewTests>;

export const checkFields = {
  /** The task runs the checks and nothing else. */
  checksOnly: Type.Boolean(),
  /** Set where such a task repeats only the checks that failed in this other one, and so says nothing of the rest. */
  failuresOf: Type.Optional(Type.String()),
  /** Null where the project has no quality gate, or the task no change. */
  gate: nullable(GateResult),
  /** In the modes `test` and `fix`, once the checks have run on the present files. */
  newTests: nullable(NewTests),
};

export function holdsAtGate({ gate }: { gate: GateResult | null }): boolean {
  return gate !== null && !gate.passed && !gate.overridden;
}
