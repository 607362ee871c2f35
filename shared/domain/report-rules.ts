// What the report, the window and the command line say alike.
import type { ModeWarning } from './modes';
import { fillIn, reportWords } from './report-words';
import type { CriterionOpinion } from './review';
import type { Task } from './task';

export interface JudgedCriterion {
  text: string;
  met: CriterionOpinion['met'] | 'unjudged';
  note: string;
}

export function opinionsOn({ criteria, review }: Pick<Task, 'criteria' | 'review'>): JudgedCriterion[] {
  return criteria.map((text, index) => {
    const opinion = review?.criteria?.find(({ number }) => number === index + 1);
    return { text, met: opinion?.met ?? 'unjudged', note: opinion?.note ?? '' };
  });
}

export function describePlace({
  path,
  line,
  endLine = line,
}: {
  path: string;
  line: number;
  endLine?: number;
}): string {
  return `${path}:${line}${endLine === line ? '' : `-${endLine}`}`;
}

export function describeWarning({ kind, paths }: ModeWarning): string {
  return `${fillIn(reportWords.remaining[kind], { subject: paths.join(', ') })}.`;
}
