import type { QueueLoad, QueueStatus, TenantsUsage, TenantUse } from '@shared/api/queue';
import { dim, lines, oneLine, paragraphs, red, table, yellow } from '../terminal/text';
import { dollars } from './limit';
import { amount } from './models';
import { describeDays } from './usage';

function describeToday({ spentUsd, budgetUsd, exceeded }: TenantUse): string {
  const spent = budgetUsd === null ? dollars(spentUsd) : `${dollars(spentUsd)} of ${dollars(budgetUsd)}`;
  return exceeded ? red(`${spent}, used up`) : spent;
}

export function describeTenantUse({ tenants }: TenantsUsage, days = 30): string {
  return lines(
    table([
      ['TENANT', 'RUNNING', 'QUEUED', 'TODAY (UTC)', 'REQUESTS', 'TOKENS', `COST IN ${days} DAYS`].map(dim),
      ...tenants.map((use) => [
        use.tenant,
        ...[use.tasks.running, use.tasks.queued].map(amount),
        describeToday(use),
        ...[use.total.requests, use.total.inputTokens + use.total.outputTokens].map(amount),
        dollars(use.total.costUsd),
      ]),
    ]),
    ...tenants.map(({ tenant, problem }) => problem !== null && yellow(`${tenant}: ${oneLine(problem)}`)),
  );
}

export function describeUseOverTime(usage: TenantsUsage, days?: number): string {
  return paragraphs(describeTenantUse(usage, days), usage.days.length > 0 && describeDays(usage));
}

export function describeQueue({ own, server, problem }: QueueStatus): string {
  const row = (name: string, { running, queued, limit }: QueueLoad): string[] => [
    name,
    ...[running, queued, limit].map(amount),
  ];
  return lines(
    table([
      ['', 'RUNNING', 'QUEUED', 'AT ONCE'].map(dim),
      row('Your tenant', own),
      ...(server ? [row('All tenants', server)] : []),
    ]),
    problem !== null && yellow(oneLine(problem)),
  );
}
