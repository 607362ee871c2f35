import type { Severity } from '@shared/domain/review';
import type { Task } from '@shared/domain/task';
import { t } from '../../locales';

export interface Risk {
  severity: Severity;
  /** Who says so. */
  source: 'checks' | 'change' | 'review' | 'plan';
  text: string;
  place?: { path: string; line?: number };
}

const gravestFirst: Severity[] = ['critical', 'high', 'medium', 'low', 'info'];

/** All that the checks, the change, the reviewer and the plan give reason to worry about, the gravest first. */
export function risksOf({ verdict, changes, review, plan }: Task): Risk[] {
  const risks: Risk[] = [];
  const add = (source: Risk['source'], severity: Severity, text: string, place?: Risk['place']): unknown =>
    risks.push({ source, severity, text, place });

  if (verdict === 'failed') add('checks', 'high', t('pane.risks.checksFailed'));
  if (verdict === 'unchecked' && changes.length > 0) add('checks', 'medium', t('pane.risks.unchecked'));
  for (const { path, testFlag, operation } of changes) {
    if (testFlag) add('change', 'high', t(`pane.risks.tests.${testFlag}`), { path });
    else if (operation === 'delete') add('change', 'medium', t('pane.risks.deleted'), { path });
  }
  for (const { severity, message, path, line } of review?.findings ?? [])
    add('review', severity, message, { path, line });
  for (const text of [...(review?.sideEffects ?? []), ...(review?.openProblems ?? [])]) add('review', 'low', text);
  if (plan?.grant.highRisk.length) add('plan', 'high', t('pane.risks.highRisk', { count: plan.grant.highRisk.length }));
  for (const { title, riskLevel } of plan?.content.steps ?? []) {
    if (riskLevel && riskLevel !== 'low') add('plan', riskLevel, title);
  }
  for (const text of plan?.content.risks ?? []) add('plan', 'low', text);
  for (const text of plan?.content.openQuestions ?? []) add('plan', 'info', text);
  return risks.sort((a, b) => gravestFirst.indexOf(a.severity) - gravestFirst.indexOf(b.severity));
}
