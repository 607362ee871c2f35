import type { Command } from 'commander';
import { MAX_SERVER_LIMIT } from '@shared/domain/queue-terms';
import { action, type Invocation } from '../invocation';
import { describeQueue, describeUseOverTime } from '../views/tenant-usage';
import { wholeNumber } from './options';

async function queue(invocation: Invocation, { limit }: { limit?: number }): Promise<void> {
  const broker = await invocation.broker();
  const status = await (limit === undefined
    ? broker.call('queue.status', {})
    : broker.call('queue.setLimit', { limit }));
  invocation.report(status, () => describeQueue(status));
}

async function usage(invocation: Invocation, tenant: string | undefined, { days }: { days?: number }): Promise<void> {
  const used = await (await invocation.broker()).call('quota.usage', { days, tenant });
  invocation.report(used, () => describeUseOverTime(used, days));
}

export function addTenantUsageCommand(tenants: Command): void {
  tenants
    .command('usage')
    .description('show use and cost by tenant and by day')
    .argument('[name]', 'only this tenant')
    .option('--days <n>', 'how far back (default: 30)', wholeNumber(366))
    .action(action(usage));
}

export function addQueueCommand(program: Command): void {
  program
    .command('queue')
    .description('show how many tasks run and wait')
    .option('--limit <n>', 'set how many may run at once, of all tenants together', wholeNumber(MAX_SERVER_LIMIT))
    .action(action(queue));
}
