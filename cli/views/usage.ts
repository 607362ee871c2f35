import type { ModelRequest, TaskTotals, TaskUsage, UsageSummary, UsageTotals } from '@shared/api/usage';
import { clipEnd } from '@shared/domain/clip';
import { dim, duration, localTime, oneLine, paragraphs, red, table } from '../terminal/text';
import { amount, debugWarning } from './models';
import { shortId } from './next-steps';

const TITLE_WIDTH = 40;
const nothingYet = dim('No request has been sent to a model.');

const dollars = (cost: number | null): string => (cost ? `$${cost.toFixed(4)}` : '-');
const nameOf = ({ profile, model }: Pick<ModelRequest, 'profile' | 'model'>): string => oneLine(profile ?? model);

function totalsTable(headings: string[], rows: [cells: string[], totals: UsageTotals][]): string {
  return table([
    [...headings, 'REQUESTS', 'FAILED', 'TIME', 'INPUT', 'CACHED', 'OUTPUT', 'COST'].map(dim),
    ...rows.map(([cells, totals]) => [
      ...cells,
      amount(totals.requests),
      amount(totals.failures),
      duration(totals.durationMs),
      ...[totals.inputTokens, totals.cacheReadTokens, totals.outputTokens].map(amount),
      dollars(totals.costUsd),
    ]),
  ]);
}

export function describeModelTotals({ models }: UsageSummary): string {
  if (models.length === 0) return nothingYet;
  return totalsTable(
    ['MODEL'],
    models.map((row) => [[nameOf(row)], row]),
  );
}

export function describeDays({ days, total }: Pick<UsageSummary, 'days' | 'total'>): string {
  const rows = days.map((row): [string[], UsageTotals] => [[row.day], row]);
  return totalsTable(['DAY (UTC)'], [...rows, [['Total'], total]]);
}

export function describeSummary(summary: UsageSummary): string {
  const { days, debug } = summary;
  return paragraphs(days.length > 0 && describeDays(summary), describeModelTotals(summary), debugWarning(debug));
}

export function describeTaskUsage({ total, parts }: TaskUsage): string {
  const rows = parts.map((part): [string[], UsageTotals] => [[part.purpose, nameOf(part)], part]);
  return totalsTable(['FOR', 'MODEL'], [...rows, [['Total', ''], total]]);
}

export function describeTaskTotals(tasks: TaskTotals[]): string {
  if (tasks.length === 0) return dim('There are no tasks.');
  return totalsTable(
    ['TASK', 'TITLE'],
    tasks.map((task) => [[shortId({ id: task.taskId }), oneLine(clipEnd(task.title, TITLE_WIDTH))], task]),
  );
}

export function describeRequests(requests: ModelRequest[]): string {
  if (requests.length === 0) return nothingYet;
  const raw = requests.some(({ rawFile }) => rawFile) ? 'RAW' : '';
  return table([
    ['WHEN', 'TASK', 'FOR', 'MODEL', 'STATUS', 'TIME', 'INPUT', 'CACHED', 'OUTPUT', 'COST', raw].map(dim),
    ...requests.map((request) => [
      localTime(request.startedAt),
      request.taskId ? shortId({ id: request.taskId }) : '-',
      request.purpose,
      nameOf(request),
      request.errorCode
        ? red(`${request.httpStatus ?? ''} ${request.errorCode}`.trim())
        : String(request.httpStatus ?? 'ok'),
      duration(request.durationMs),
      ...[request.inputTokens, request.cacheReadTokens, request.outputTokens].map(amount),
      dollars(request.costUsd),
      request.rawFile ?? '',
    ]),
  ]);
}
