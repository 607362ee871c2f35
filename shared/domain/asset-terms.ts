// Apart from the schemas, so that the window and the command line can use them without typebox.

/** Each is made from the task's record when it is asked for. */
export const documentNames = {
  plan: 'plan.md',
  answers: 'answers.md',
  report: 'report.md',
  patch: 'change.patch',
  tests: 'tests.md',
  review: 'review.md',
} as const;
export type DocumentKind = keyof typeof documentNames;

export const assetKinds = [
  ...(Object.keys(documentNames) as DocumentKind[]),
  'attachment',
  'brokerLog',
  'log',
] as const;
export type AssetKind = (typeof assetKinds)[number];

export const BROKER_LOG_NAME = 'broker.log';
/** It is not listed, and is read like any asset. */
export const WHOLE_TASK_NAME = 'task.md';

/** Why an asset cannot be deleted. Clients word them by their names. */
export const keepReasons = {
  running: 'The task is running, and may still read it.',
  recovery: 'A write to your files or a rewind is unfinished, and recovery needs it.',
  apply: 'The change has not been applied or discarded yet, and the decision rests on it.',
  resume: 'The task can still go on, and would need it.',
  rollback: 'Rolling the task back needs the change.',
  reapply: 'Undoing the rollback needs the change.',
  job: 'Its command is still running.',
  shared: 'All tasks share this log, which is trimmed by itself.',
};
export type KeepReason = keyof typeof keepReasons;

export const logLevels = ['info', 'warn', 'error'] as const;
export type LogLevel = (typeof logLevels)[number];

/** The words of the documents, beside those of the report. */
export const assetWords = {
  plan: 'Plan, version {version}',
  planParts: {
    knownFacts: 'Known facts',
    assumptions: 'Assumptions',
    nonGoals: 'Left alone',
    modules: 'Modules',
    filesToChange: 'Files to change',
    filesToCreate: 'Files to create',
    filesToDelete: 'Files to delete',
    verification: 'Verification',
    risks: 'Risks',
    openQuestions: 'Open questions',
  },
  wayBack: 'The way back',
  reviewParts: { sideEffects: 'Side effects', openProblems: 'Open problems', manualChecks: 'To check by hand' },
  answers: 'Questions and answers',
  unanswered: 'Not answered',
  tests: 'Test report',
  stale: 'The files have changed since this ran, so it says nothing about them now.',
  part: 'Only a part ran, and failed: {command}',
  failuresOnly: 'Only the checks that had failed ran again. This says nothing about the others.',
  moreProblems: 'And {count} more in the output',
  conversation: 'Conversation',
  user: 'You',
  roles: { planner: 'Planner', coder: 'Coder', reviewer: 'Reviewer', analyst: 'Analyst', researcher: 'Researcher' },
  approved: 'approved',
  rejected: 'rejected',
  patch: 'Patch',
  patchLeftOut: 'The patch is too large for this page. Export it by itself.',
  sensitive: 'Left out, because it may hold secrets: {path}',
};
export type AssetWords = typeof assetWords;

/** For a download, where the task's folder no longer says whose it is. */
export function exportName(taskId: string, name: string): string {
  return `forgepilot-${taskId.slice(0, 8)}-${name}`;
}
