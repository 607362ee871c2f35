import { type Limit, settingOfLimit } from '@shared/domain/limits';
import type { LimitReached } from '@shared/domain/task';
import { count } from '../terminal/text';
import { t } from '../terminal/words';

export function dollars(amount: number): string {
  return amount.toLocaleString('en-US', { style: 'currency', currency: 'USD', maximumFractionDigits: 4 });
}

const causes: Record<Limit, (value: number) => string> = {
  rounds: (value) => t`The task has used its ${count(value, 'round')} of tool calls.`,
  repeatedCalls: (value) => t`The model made the same call ${count(value, 'time')} in a row.`,
  invalidReplies: (value) => t`The model gave ${value} unusable replies in a row.`,
  toolCalls: (value) => t`The task has used its ${count(value, 'tool call')}.`,
  minutes: (value) => t`The task has run for ${count(value, 'minute')}.`,
  tokens: (value) => t`The task has used its ${count(value, 'token')}.`,
  cost: (value) => t`The task has cost ${dollars(value)}.`,
  filesCreated: (value) => t`The task has created more than ${count(value, 'file')}.`,
  filesChanged: (value) => t`The task has changed more than ${count(value, 'file')}.`,
  linesChanged: (value) => t`The task has changed more than ${count(value, 'line')}.`,
  roleCost: (value) =>
    t`The task has cost the ${dollars(value)} that your role allows. Someone whose role allows more can resume it.`,
  dailyBudget: (value) =>
    t`Today's budget of ${dollars(value)} is used up. Resume after midnight UTC, or when "tenantDailyBudgetUsd" is raised in the policy.`,
};

export function describeLimit({ limit, value }: LimitReached): string {
  const setting = settingOfLimit[limit];
  const raising = setting
    ? t` Resuming allows as much again; "forgepilot config set ${setting} N" raises the limit.`
    : '';
  return causes[limit](value) + raising;
}
