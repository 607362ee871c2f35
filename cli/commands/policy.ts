import type { Command } from 'commander';
import type { PolicyOverview } from '@shared/api/policy';
import type { RolePolicy } from '@shared/domain/policy';
import { action, type Invocation } from '../invocation';
import { bold, dim, indent, lines, oneLine, paragraphs, table } from '../terminal/text';
import { dollars } from '../views/limit';

const describeAbilities = ({ allow }: RolePolicy): string => allow.join(', ') || 'nothing';
const describeCap = ({ maxCostUsd }: RolePolicy): string =>
  maxCostUsd === null ? 'no cap' : `${dollars(maxCostUsd)} a task`;

function describeSpending({ policy: { tenantDailyBudgetUsd: budget }, spentTodayUsd }: PolicyOverview): string {
  return `${dollars(spentTodayUsd)}, ${budget === null ? 'with no daily budget' : `of ${dollars(budget)}`}`;
}

function describePolicy(overview: PolicyOverview): string {
  const { policy, layers } = overview;
  const section = (title: string, body: string): string => lines(bold(title), indent(body || dim('None')));
  return paragraphs(
    section(
      'Roles',
      table(Object.entries(policy.roles).map(([name, role]) => [name, describeCap(role), describeAbilities(role)])),
    ),
    section('Denied commands', lines(...policy.denyShell.map(oneLine))),
    section('Denied paths', lines(...policy.denyPaths.map(oneLine))),
    section('Denied domains', lines(...(policy.denyDomains ?? []))),
    section(
      'Least prices, for a million tokens in and out',
      table(
        Object.entries(policy.prices ?? {}).map(([name, { input, output }]) => [
          oneLine(name),
          `${dollars(input)} / ${dollars(output)}`,
        ]),
      ),
    ),
    section('Spent today', describeSpending(overview)),
    section(
      'Layers that can tighten it',
      table(layers.map(({ source, present }) => [present ? 'in force' : dim('absent'), source])),
    ),
  );
}

async function showPolicy(invocation: Invocation): Promise<void> {
  const overview = await (await invocation.broker()).call('policy.get', {});
  invocation.report(overview, () => describePolicy(overview));
}

async function whoami(invocation: Invocation): Promise<void> {
  const overview = await (await invocation.broker()).call('policy.get', {});
  const { identity, policy, spentTodayUsd } = overview;
  const role = policy.roles[identity.role];
  invocation.report({ ...identity, ...role, spentTodayUsd }, () =>
    table([
      ['User', oneLine(identity.user)],
      ['Tenant', identity.tenant],
      ['Role', identity.role],
      ['Allowed', describeAbilities(role)],
      ['Cost', describeCap(role)],
      ['Spent today', describeSpending(overview)],
    ]),
  );
}

export function addPolicyCommands(program: Command): void {
  program.command('policy').description('print the policy in force, and its layers').action(action(showPolicy));
  program.command('whoami').description('print your identity, and what it allows').action(action(whoami));
}
