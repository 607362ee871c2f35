import { env, l10n } from 'vscode';
import type { Task } from '@shared/domain/task';
import type { TaskStatus } from '@shared/domain/task-status';
import { type ErrorData, ForgeError } from '@shared/errors';
import { createTranslator } from '@shared/sentences/translator';
import { catalogue } from '@shared/sentences/zh-CN';
import { UnreadableAnswer } from './core/command-line';
import { ProgramError } from './core/program';

export const translate = env.language === 'zh-cn' ? createTranslator(catalogue) : (text: string): string => text;

export function describeStatus(status: TaskStatus): string {
  return {
    draft: l10n.t('Draft'),
    queued: l10n.t('Queued'),
    analyzing: l10n.t('Reading the project'),
    clarifying: l10n.t('Waiting for answers'),
    awaitingPlanApproval: l10n.t('Waiting for plan approval'),
    approved: l10n.t('Preparing'),
    executing: l10n.t('Making the change'),
    awaitingToolApproval: l10n.t('Waiting for permission'),
    validating: l10n.t('Running the checks'),
    reviewing: l10n.t('Reviewing'),
    awaitingPatchApproval: l10n.t('Ready to apply'),
    paused: l10n.t('Paused'),
    interrupted: l10n.t('Interrupted'),
    completed: l10n.t('Completed'),
    failed: l10n.t('Failed'),
    cancelled: l10n.t('Cancelled'),
    rolledBack: l10n.t('Rolled back'),
  }[status];
}

export function describeEvidence({ verdict, review, excluded }: Task): string {
  const verdicts = {
    passed: l10n.t('The checks pass.'),
    failed: l10n.t('The checks fail.'),
    notRun: l10n.t('The checks have not run on this change.'),
    unchecked: l10n.t('There are no checks.'),
  };
  const findings = review?.findings.length ? l10n.t('Findings: {0}.', review.findings.length) : '';
  const isPart = excluded.files.length + excluded.hunks.length > 0;
  return [verdicts[verdict], findings, isPart && l10n.t('What you have rejected is left out.')]
    .filter(Boolean)
    .join(' ');
}

export function describeErrorData({ message, detail }: ErrorData): string {
  return `${translate(message)} ${translate(detail)}`.trim();
}

export function describeError(error: unknown): string {
  if (error instanceof ForgeError) return describeErrorData(error);
  if (error instanceof UnreadableAnswer) return l10n.t('"{0}" did not answer as ForgePilot does.', error.message);
  if (!(error instanceof ProgramError)) return error instanceof Error ? error.message : String(error);
  return {
    notAbsolute: l10n.t('The setting forgepilot.path must be an absolute path, and is "{0}".', error.program),
    notFound: l10n.t('The program "{0}" was not found. Put it on PATH, or set forgepilot.path.', error.program),
    needsShell: l10n.t('"{0}" needs a shell. Set forgepilot.path to dist/cli/index.js.', error.program),
  }[error.problem];
}
