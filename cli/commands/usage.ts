import type { Command } from 'commander';
import { action, type Invocation } from '../invocation';
import { paragraphs } from '../terminal/text';
import { debugWarning } from '../views/models';
import { typed } from '../views/next-steps';
import { describeRequests, describeSummary, describeTaskTotals, describeTaskUsage } from '../views/usage';
import { TASK_ID_HELP, wholeNumber } from './options';

interface Paging {
  before?: number;
  limit?: number;
}

function more(command: string, next: number | null): string | false {
  return next !== null && `Earlier ones: ${typed(`usage ${command} --before ${next}`)}`;
}

async function days(invocation: Invocation, options: { days?: number }): Promise<void> {
  const summary = await (await invocation.broker()).call('usage.summary', { days: options.days });
  invocation.report(summary, () => describeSummary(summary));
}

async function tasks(invocation: Invocation, { before, limit }: Paging): Promise<void> {
  const page = await (await invocation.broker()).call('usage.tasks', { before, limit });
  invocation.report(page, () => paragraphs(describeTaskTotals(page.tasks), more('tasks', page.next)));
}

async function task(invocation: Invocation, taskId: string, { before, limit }: Paging): Promise<void> {
  const broker = await invocation.broker();
  const usage = await broker.call('usage.task', { taskId });
  const page = await broker.call('usage.requests', { taskId, before, limit });
  invocation.report({ ...usage, ...page }, () =>
    paragraphs(
      describeTaskUsage(usage),
      page.requests.length > 0 && describeRequests(page.requests),
      more(`task ${taskId}`, page.next),
      debugWarning(usage.debug),
    ),
  );
}

async function requests(invocation: Invocation, { before, limit }: Paging): Promise<void> {
  const page = await (await invocation.broker()).call('usage.requests', { before, limit });
  invocation.report(page, () => paragraphs(describeRequests(page.requests), more('requests', page.next)));
}

function paged(command: Command): Command {
  return command
    .option('--limit <n>', 'at most this many (default: 50)', wholeNumber(100))
    .option('--before <number>', 'go on where the last page ended', wholeNumber());
}

export function addUsageCommands(program: Command): void {
  const usage = program.command('usage').description('show the time, tokens and cost of requests to models');
  usage
    .command('days', { isDefault: true })
    .description('by day and by model')
    .option('--days <n>', 'how far back (default: 30)', wholeNumber(366))
    .action(action(days));
  paged(usage.command('tasks')).description('by task, newest first').action(action(tasks));
  paged(usage.command('task'))
    .description("one task's, by role and by request")
    .argument('<id>', TASK_ID_HELP)
    .action(action(task));
  paged(usage.command('requests')).description('each request, newest first').action(action(requests));
}
