import Type, { type Static } from 'typebox';
import { caseStates, MAX_JOBS, MAX_MINUTES, suiteLanguages } from './evaluation-terms';
import { ErrorSchema, exactly, nullable, oneOf, Strings, Time } from './schema';

const { Optional } = Type;
const amount = Type.Number({ minimum: 0 });
const hostPath = Type.String({ minLength: 1, maxLength: 4096 });

export const SuiteEntry = Type.Object({ id: Type.String(), language: oneOf(suiteLanguages), goal: Type.String() });
export type SuiteEntry = Static<typeof SuiteEntry>;

export const SwebenchSource = exactly({
  /** A JSON or JSONL file. All paths are absolute. */
  instances: hostPath,
  predictions: hostPath,
  /** A folder of clones. */
  repositories: Optional(hostPath),
  /** The server that a repository which is not among them is fetched from, such as https://github.com. */
  cloneFrom: Optional(hostPath),
});
export type SwebenchSource = Static<typeof SwebenchSource>;

export const runFields = {
  /** A saved model for every role. Without it, the models that any other task would use. */
  profile: Optional(Type.String({ minLength: 1, maxLength: 200 })),
  /** Ids of tasks or instances; for the suite, also languages. */
  only: Optional(Type.Array(Type.String({ minLength: 1, maxLength: 200 }), { maxItems: 1000 })),
  minutes: Optional(Type.Number({ exclusiveMinimum: 0, maximum: MAX_MINUTES })),
  jobs: Optional(Type.Integer({ minimum: 1, maximum: MAX_JOBS })),
  /** Runs the model's code even where there is no sandbox. */
  unconfined: Optional(Type.Boolean()),
};

/** `costUsd` is null where no model with prices took part. */
const spent = { inputTokens: amount, outputTokens: amount, costUsd: nullable(amount), durationMs: amount };

export const CaseResult = Type.Object({
  /** The suite's task, or SWE-bench's instance. */
  id: Type.String(),
  position: Type.Integer(),
  state: oneOf(caseStates),
  /** Why it was skipped or cut short, or how the hidden tests failed. */
  note: nullable(Type.String()),
  /** The engine's task, which holds the conversation and the two artifacts. */
  taskId: nullable(Type.String()),
  patch: nullable(Type.String()),
  testOutput: nullable(Type.String()),
  rounds: Type.Integer(),
  /** Requests to go outside the plan. None is granted. */
  refusals: Type.Integer(),
  ...spent,
});
export type CaseResult = Static<typeof CaseResult>;

export const Totals = Type.Object({
  cases: Type.Integer(),
  done: Type.Integer(),
  solved: Type.Integer(),
  predicted: Type.Integer(),
  skipped: Type.Integer(),
  ...spent,
});
export type Totals = Static<typeof Totals>;

/** The file that users keep and edit. */
export const Baseline = exactly({
  version: Type.Literal(1),
  model: Type.String({ maxLength: 500 }),
  scripted: Type.Boolean(),
  /** How many solved tasks may be lost, since a model does not answer the same way twice. */
  allowedLosses: Optional(Type.Integer({ minimum: 0 })),
  /** By how many percent each sum may grow. Null or missing sets no bound. */
  allowedGrowthPercent: Optional(
    exactly({
      tokens: Optional(nullable(amount)),
      costUsd: Optional(nullable(amount)),
      seconds: Optional(nullable(amount)),
    }),
  ),
  tasks: Type.Record(
    Type.String(),
    exactly({
      solved: Type.Boolean(),
      tokens: Optional(amount),
      costUsd: Optional(nullable(amount)),
      seconds: Optional(amount),
    }),
  ),
});
export type Baseline = Static<typeof Baseline>;

export const measures = ['tokens', 'costUsd', 'seconds'] as const;

export const Comparison = Type.Object({
  passed: Type.Boolean(),
  baselineModel: Type.String(),
  compared: Type.Integer(),
  lost: Strings,
  gained: Strings,
  /** In the baseline, but skipped or not chosen in the run. */
  notCompared: Strings,
  /** Those of them that were chosen. Any of these fails the comparison. */
  skipped: Strings,
  allowedLosses: Type.Integer(),
  /** Over the tasks that have the figure on both sides. */
  sums: Type.Array(
    Type.Object({
      measure: oneOf(measures),
      before: amount,
      now: amount,
      allowedPercent: nullable(amount),
      exceeded: Type.Boolean(),
    }),
  ),
});
export type Comparison = Static<typeof Comparison>;

export const Evaluation = Type.Object({
  id: Type.String(),
  /** Only `score` says anything of a model. A `harnessTest` is scripted, and `predictions` are not judged here. */
  kind: oneOf(['score', 'harnessTest', 'predictions']),
  status: oneOf(['running', 'finished', 'cancelled', 'interrupted', 'failed']),
  model: Type.String(),
  options: Type.Object(runFields),
  swebench: nullable(SwebenchSource),
  /** What confined the commands; null where nothing did. */
  sandbox: nullable(Type.String()),
  totals: Totals,
  error: nullable(ErrorSchema),
  /** Grows with each change to the run or to one of its results. */
  revision: Type.Integer(),
  createdAt: Time,
});
export type Evaluation = Static<typeof Evaluation>;
