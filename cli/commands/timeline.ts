import { type Command, InvalidArgumentError, Option } from 'commander';
import { listRequestsAfter } from '@shared/api/asset-paging';
import { EventCursor } from '@shared/api/paging';
import { type LogLevel, logLevels } from '@shared/domain/asset-terms';
import { inOrder, rowMatcher, type RowOrder, rowOrders } from '@shared/domain/timeline-facts';
import {
  mergeRows,
  requestRow,
  type RowKind,
  rowKinds,
  type RowStatus,
  rowStatuses,
  TimelineRows,
} from '@shared/domain/timeline-rows';
import { totalsOf, WorkClock } from '@shared/domain/timeline-totals';
import { action, type Invocation } from '../invocation';
import { paragraphs } from '../terminal/text';
import { describeLog, describeRows, describeTotals, type PresentedRow, presentRow } from '../views/timeline';
import { TASK_ID_HELP, wholeNumber } from './options';

interface TimelineOptions {
  kind?: RowKind[];
  status?: RowStatus[];
  grep?: string;
  sort: RowOrder;
  limit?: number;
  details?: boolean;
  totals?: boolean;
}

function someOf(choices: readonly string[]): (value: string, earlier?: string[]) => string[] {
  return (value, earlier = []) => {
    const chosen = value.toLowerCase().split(',');
    if (chosen.every((word) => choices.includes(word))) return [...earlier, ...chosen];
    throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
  };
}

async function timeline(invocation: Invocation, id: string, options: TimelineOptions): Promise<void> {
  const broker = await invocation.broker();
  const { id: taskId } = await broker.call('tasks.get', { taskId: id });
  const built = new TimelineRows();
  await new EventCursor(taskId, (event) => built.add(event)).catchUp(broker);
  const requests = (await listRequestsAfter(broker, taskId)).map(requestRow);
  const all = mergeRows(
    built.rows,
    requests.toSorted((one, other) => one.startMs - other.startMs),
  );
  const clock = new WorkClock(all, Date.now());
  const totals = totalsOf(all, clock);
  if (options.totals) return invocation.report({ taskId, totals }, () => describeTotals(totals));

  const { kind: kinds, status: statuses, grep: text, sort, limit, details = false } = options;
  const matching = inOrder(all.filter(rowMatcher({ kinds, statuses, text })), sort);
  const rows = !limit ? matching : sort === 'time' ? matching.slice(-limit) : matching.slice(0, limit);
  const presented: PresentedRow[] = [];
  for (const row of rows) {
    const callId = details && row.event?.type === 'tool-start' ? row.event.callId : undefined;
    const input = callId === undefined ? null : (await broker.call('timeline.input', { taskId, callId })).text;
    presented.push({ ...presentRow(row, clock), ...(input !== null && { input }) });
  }
  invocation.report({ taskId, rows: presented, totals }, () =>
    paragraphs(describeRows(presented, totals.workingMs, details), describeTotals(totals)),
  );
}

async function logs(
  invocation: Invocation,
  taskId: string,
  { level, grep: text }: { level?: LogLevel; grep?: string },
): Promise<void> {
  const log = await (await invocation.broker()).call('timeline.logs', { taskId, level, text });
  invocation.report(log, () => describeLog(log.lines, log.total, taskId));
}

export function addTimelineCommands(program: Command): void {
  program
    .command('timeline')
    .description("show where a task's time and tokens went, as a waterfall")
    .argument('<id>', TASK_ID_HELP)
    .option('--kind <kinds>', `only these, with commas between: ${rowKinds.join(', ')}`, someOf(rowKinds))
    .option('--status <statuses>', `only these: ${rowStatuses.join(', ')}`, someOf(rowStatuses))
    .option('--grep <words>', 'only rows that hold each word, in any letter case')
    .addOption(new Option('--sort <by>', 'the order').choices(rowOrders).default('time'))
    .option('--limit <number>', 'only the newest rows, or the largest', wholeNumber())
    .option('--details', "add each row's input, output, files and commands")
    .option('--totals', 'only the totals')
    .action(action(timeline));
  program
    .command('logs')
    .description("print the broker log's newest entries for a task")
    .argument('<id>', TASK_ID_HELP)
    .addOption(new Option('--level <level>', 'this level and graver ones').choices(logLevels))
    .option('--grep <words>', 'only entries that hold each word, in any letter case')
    .action(action(logs));
}
