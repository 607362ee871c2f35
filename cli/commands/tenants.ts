import path from 'node:path';
import type { Command } from 'commander';
import type { Tenant } from '@shared/domain/tenant';
import { ForgeError } from '@shared/errors';
import { action, type Invocation } from '../invocation';
import { printToStderr } from '../terminal/output';
import { dim, lines, oneLine, paragraphs, table, yellow } from '../terminal/text';
import { describeTenantUse } from '../views/tenant-usage';
import { addTenantUsageCommand } from './queue';

const absolute = (folders: string[] = []): string[] => folders.map((folder) => path.resolve(folder));

function describeTenants(tenants: Tenant[]): string {
  if (tenants.length === 0) return dim('No tenant has been added. "forgepilot tenants add NAME --root DIR" adds one.');
  const rows = tenants.flatMap(({ name, unconfined, roots: [first, ...more] }) => [
    [name, unconfined ? yellow('unconfined') : 'confined', first === undefined ? dim('no roots') : oneLine(first)],
    ...more.map((root) => ['', '', oneLine(root)]),
  ]);
  return table(rows);
}

function reportTenant(invocation: Invocation, tenant: Tenant): void {
  invocation.report(tenant, () => describeTenants([tenant]));
}

async function list(invocation: Invocation): Promise<void> {
  const broker = await invocation.broker();
  const [{ tenants }, usage] = [await broker.call('tenants.list', {}), await broker.call('quota.usage', {})];
  invocation.report({ tenants, usage }, () => paragraphs(describeTenants(tenants), describeTenantUse(usage)));
}

async function add(invocation: Invocation, name: string, { root }: { root?: string[] }): Promise<void> {
  const tenant = await (await invocation.broker()).call('tenants.add', { name, roots: absolute(root) });
  const next = `Next: forgepilot tokens create --tenant ${name} --user NAME --role developer`;
  invocation.report(tenant, () => lines(describeTenants([tenant]), dim(next)));
}

async function roots(
  invocation: Invocation,
  name: string,
  given: { add?: string[]; remove?: string[] },
): Promise<void> {
  const broker = await invocation.broker();
  if (given.add || given.remove) {
    const changes = { addRoots: absolute(given.add), removeRoots: absolute(given.remove) };
    return reportTenant(invocation, await broker.call('tenants.update', { name, ...changes }));
  }
  const tenant = (await broker.call('tenants.list', {})).tenants.find((known) => known.name === name);
  if (tenant) return reportTenant(invocation, tenant);
  throw new ForgeError('INVALID_INPUT', `There is no tenant "${name}".`, {
    detail: '"forgepilot tenants" lists them.',
  });
}

async function grant(invocation: Invocation, name: string, unconfined: boolean): Promise<void> {
  reportTenant(invocation, await (await invocation.broker()).call('tenants.update', { name, unconfined }));
  if (unconfined)
    printToStderr(yellow(`Warning: ${name} can now reach all that your account can, other tenants included.`));
}

async function remove(invocation: Invocation, name: string): Promise<void> {
  await (await invocation.broker()).call('tenants.remove', { name });
  invocation.report({ removed: name }, () => `Removed ${name}, and ended its tokens. Its data is kept.`);
}

export function addTenantCommands(program: Command): void {
  const tenants = program.command('tenants').description('share a server: who may open which folders');
  tenants
    .command('list', { isDefault: true })
    .description('list them, with their roots, use and cost')
    .action(action(list));
  addTenantUsageCommand(tenants);
  tenants
    .command('add')
    .description('add a tenant')
    .argument('<name>', 'letters, digits, ".", "-" and "_"')
    .option('--root <dir...>', 'the folders in which it may open projects')
    .action(action(add));
  tenants
    .command('roots')
    .description("print or change a tenant's roots")
    .argument('<name>')
    .option('--add <dir...>', 'add these folders')
    .option('--remove <dir...>', 'take these away')
    .action(action(roots));
  tenants
    .command('unconfine')
    .description('allow terminals and other programs outside the sandbox, which reach everything')
    .argument('<name>')
    .action(action((invocation, name: string) => grant(invocation, name, true)));
  tenants
    .command('confine')
    .description('take that back')
    .argument('<name>')
    .action(action((invocation, name: string) => grant(invocation, name, false)));
  tenants
    .command('remove')
    .description('end its tokens and forget its roots; its data is kept')
    .argument('<name>')
    .action(action(remove));
}
