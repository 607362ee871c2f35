import type { LogLine } from '@shared/api/assets';
import { BROKER_LOG_NAME } from '@shared/domain/asset-terms';
import { clipEnd } from '@shared/domain/clip';
import { commandsOf, filesOf, gistOf, inputOf, nameOf, outputOf } from '@shared/domain/timeline-facts';
import type { RowStatus, TimelineRow } from '@shared/domain/timeline-rows';
import { endOf, type TimelineTotals, type TimeShare, timeShares, type WorkClock } from '@shared/domain/timeline-totals';
import {
  cyan,
  dim,
  duration,
  indent,
  lines,
  localTime,
  oneLine,
  paragraphs,
  red,
  table,
  yellow,
} from '../terminal/text';
import { amount } from './models';
import { typed } from './next-steps';

const BAR_COLUMNS = 20;
/** With the other columns it fits a wide terminal. `--details` has the whole text. */
const MAX_GIST_LENGTH = 60;

const shareWords: Record<TimeShare, string> = { model: 'Model', tool: 'Tools', command: 'Commands', other: 'Other' };
const colours: Partial<Record<RowStatus, (text: string) => string>> = { failed: red, rejected: yellow, done: dim };

export interface PresentedRow extends Pick<TimelineRow, 'kind' | 'status' | 'durationMs'> {
  /** Of the event that began it; null for a request to a model. */
  sequence: number | null;
  time: string;
  name: string;
  subject: string;
  /** On the clock that runs only while the task works. */
  fromMs: number;
  toMs: number;
  tokens: { input: number; output: number } | null;
  input: string;
  output: string;
  files: string[];
  commands: string[];
}

export function presentRow(row: TimelineRow, clock: WorkClock): PresentedRow {
  const { event, request, kind, status, startMs, durationMs } = row;
  return {
    ...{ sequence: event?.sequence ?? null, time: new Date(startMs).toISOString(), kind, status, durationMs },
    ...{ name: nameOf(row), subject: gistOf(row), fromMs: clock.at(startMs), toMs: clock.at(endOf(row, clock.nowMs)) },
    tokens: request ? { input: request.inputTokens, output: request.outputTokens } : null,
    ...{ input: inputOf(row), output: outputOf(row), files: filesOf(row), commands: commandsOf(row) },
  };
}

function bar(fromMs: number, toMs: number, wholeMs: number): string {
  const columnOf = (timeMs: number): number => Math.round((timeMs / (wholeMs || 1)) * BAR_COLUMNS);
  const start = Math.min(columnOf(fromMs), BAR_COLUMNS - 1);
  const length = columnOf(toMs) - start;
  return ' '.repeat(start) + (length > 0 && toMs > fromMs ? cyan('█'.repeat(length)) : dim('▏'));
}

function describeDetails({ input, output, files, commands }: PresentedRow): string {
  const parts = {
    Input: input,
    Output: output,
    Files: lines(...files.map(oneLine)),
    Commands: lines(...commands.map(oneLine)),
  };
  return indent(lines(...Object.entries(parts).map(([title, text]) => text && lines(dim(title), indent(text)))), 4);
}

export function describeRows(rows: PresentedRow[], workingMs: number, withDetails: boolean): string {
  if (rows.length === 0) return 'No event matches.';
  const cells = rows.map(({ time, kind, status, durationMs, tokens, fromMs, toMs, name, subject }) => [
    dim(localTime(time).slice(-8)),
    kind,
    colours[status]?.(status) ?? status,
    durationMs === null ? '' : duration(durationMs),
    tokens ? amount(tokens.input + tokens.output) : '',
    bar(fromMs, toMs, workingMs),
    oneLine(`${name} ${clipEnd(subject.trim(), MAX_GIST_LENGTH)}`),
  ]);
  const [heading, ...described] = table([
    ['TIME', 'KIND', 'STATUS', 'TOOK', 'TOKENS', 'WATERFALL'.padEnd(BAR_COLUMNS), 'WHAT'].map(dim),
    ...cells,
  ]).split('\n');
  return [heading, ...rows.map((row, index) => lines(described[index], withDetails && describeDetails(row)))].join(
    '\n',
  );
}

export function describeTotals({ workingMs, waitingMs, time, tokens }: TimelineTotals): string {
  const percent = (partMs: number): string => `${Math.round((partMs / (workingMs || 1)) * 100)}%`;
  const tokenRows = tokens.map(({ purpose, requests, inputTokens, outputTokens }) => [
    purpose,
    ...[requests, inputTokens, outputTokens].map(amount),
  ]);
  return paragraphs(
    lines(
      `Worked for ${duration(workingMs)}, and waited for ${duration(waitingMs)}.`,
      indent(table(timeShares.map((share) => [shareWords[share], duration(time[share]), percent(time[share])]))),
    ),
    tokens.length > 0 && table([['ROLE', 'REQUESTS', 'INPUT', 'OUTPUT'].map(dim), ...tokenRows]),
  );
}

export function describeLog(entries: LogLine[], total: number, taskId: string): string {
  if (entries.length === 0) return 'The broker log has no such entry for this task.';
  const rows = entries.map(({ time, level, module, operation, errorCode, workerPid, exit, durationMs, stack }) => [
    dim(localTime(time)),
    { info: dim, warn: yellow, error: red }[level](level),
    module,
    oneLine(operation),
    [
      errorCode,
      workerPid && `pid ${workerPid}`,
      exit !== undefined && `exit ${exit}`,
      durationMs && duration(durationMs),
      stack?.[0],
    ]
      .filter(Boolean)
      .join('  '),
  ]);
  const whole = typed(`assets show ${taskId} ${BROKER_LOG_NAME}`);
  return lines(
    total > entries.length && dim(`The newest ${entries.length} of ${total}. For all: ${whole}`),
    table(rows),
  );
}
