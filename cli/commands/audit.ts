import { type Command, Option } from 'commander';
import type { AuditFilter, AuditRecord } from '@shared/domain/audit';
import { auditDecisions, auditKinds } from '@shared/domain/audit-terms';
import { ForgeError, toErrorData } from '@shared/errors';
import { type ExitCode, exitCodes } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { dim, lines } from '../terminal/text';
import { describeChain, describeReceipt, describeRecord } from '../views/audit';
import { TASK_ID_HELP, wholeNumber } from './options';

/** About one ordinary task. */
const DEFAULT_LIMIT = 50;

async function list(invocation: Invocation, options: AuditFilter & { limit: number }): Promise<void> {
  const { kind, decision, action, user, task, text, limit } = options;
  const filter = { kind, decision, action, user, task, text };
  const broker = await invocation.broker();
  const records: AuditRecord[] = [];
  let cursor: string | undefined;
  do {
    const page = await broker.call('audit.list', {
      ...filter,
      cursor,
      limit: limit ? limit - records.length : undefined,
    });
    records.push(...page.records);
    cursor = page.next ?? undefined;
  } while (cursor !== undefined && records.length !== limit);
  // As in the file, and so that the newest is beside the prompt.
  records.reverse();

  invocation.report({ records }, () => {
    if (records.length === 0)
      return Object.values(filter).some(Boolean) ? 'No record matches.' : 'Nothing is on record yet.';
    return lines(
      cursor && dim('There are older records. "--limit 0" prints all.'),
      records.map(describeRecord).join('\n'),
    );
  });
}

async function verify(invocation: Invocation): Promise<ExitCode | void> {
  const report = await (await invocation.broker()).call('audit.verify', {});
  if (report.ok) return invocation.report(report, () => describeChain(report));
  const detail = 'Do not rely on the log from that record on. New records do not mend it.';
  const error = toErrorData(new ForgeError('IO_ERROR', describeChain(report), { detail }));
  invocation.report({ ...report, error }, () => lines(error.message, detail));
  return exitCodes.error;
}

async function receipt(invocation: Invocation, taskId: string): Promise<void> {
  const value = await (await invocation.broker()).call('audit.receipt', { taskId });
  invocation.report(value, () => describeReceipt(value));
}

export function addAuditCommands(program: Command): void {
  program
    .command('receipt')
    .description('print what a task has read, written, run and sent')
    .argument('<id>', TASK_ID_HELP)
    .action(action(receipt));
  const audit = program
    .command('audit')
    .description('print the newest audit records, or verify their chain')
    .option('--limit <n>', 'how many; 0 for all', wholeNumber(), DEFAULT_LIMIT)
    .option('--task <id>', 'only those of this task')
    .addOption(new Option('--kind <kind>', 'only those of this kind').choices(auditKinds))
    .addOption(new Option('--decision <decision>', 'only those with this decision').choices(auditDecisions))
    .option('--action <start>', 'only those whose action begins so, such as "tool.run_command" or "plan."')
    .option('--user <name>', 'only those of this user')
    .option('--text <text>', 'only those that hold this text')
    .action(action(list));
  audit.command('verify').description('find a changed, removed or reordered record').action(action(verify));
}
