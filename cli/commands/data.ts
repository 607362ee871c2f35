import { constants, existsSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import path from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { ErasePreview, Listed, RetentionPreview } from '@shared/api/data';
import { type ArchiveKind, type DataPart, ERASE_WORD, type KeepingReason } from '@shared/domain/data-terms';
import { formatBytes, totalBytes } from '@shared/domain/disk-use';
import { ForgeError } from '@shared/errors';
import { type ExitCode, exitCodes } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { print, write } from '../terminal/output';
import { agrees, askLine } from '../terminal/prompt';
import { count, dim, indent, lines, oneLine, paragraphs, table, yellow } from '../terminal/text';
import { shortId } from '../views/next-steps';

const PROGRESS_INTERVAL_MS = 1000;

const partNames: Record<DataPart, string> = {
  database: 'database',
  tasks: "tasks' output and journals",
  worktrees: 'worktrees',
  indexes: 'indexes',
  caches: "projects' caches",
  audit: 'audit log',
  backups: 'backups',
  other: 'log, terminals and debug files',
};

const reasons: Record<KeepingReason, string> = {
  unfinished: 'it has not ended',
  unapplied: 'its work is neither applied nor discarded',
  uncommitted: 'its change is not committed',
  linked: 'it belongs with a task that is kept',
};

/** On a terminal, says each second how much is done. */
async function withProgress<Value>(invocation: Invocation, work: Promise<Value>): Promise<Value> {
  if (!invocation.interactive) return work;
  const broker = await invocation.broker();
  let hasWritten = false;
  const show = async (): Promise<void> => {
    const progress = await broker.call('data.progress', {}).catch(() => null);
    if (!progress?.total) return;
    hasWritten = true;
    write(dim(`${progress.done}/${progress.total} `));
  };
  const timer = setInterval(() => void show(), PROGRESS_INTERVAL_MS);
  return work.finally(() => (clearInterval(timer), hasWritten && print()));
}

function listTasks<Task extends Listed['tasks'][number]>(
  { total, tasks }: { total: number; tasks: Task[] },
  noteOn: (task: Task) => string = () => '',
): string {
  const rows = tasks.map((task) => [shortId(task), oneLine(task.project), oneLine(task.title), dim(noteOn(task))]);
  return indent(lines(table(rows), total > tasks.length && `and ${total - tasks.length} more`));
}

async function show(invocation: Invocation): Promise<void> {
  const usage = await (await invocation.broker()).call('data.usage', {});
  const rows = usage.parts.map(({ name, bytes }) => [partNames[name], formatBytes(bytes, 'en')]);
  invocation.report(usage, () =>
    paragraphs(oneLine(usage.folder), table([...rows, ['in all', formatBytes(totalBytes(usage.parts), 'en')]])),
  );
}

async function about(invocation: Invocation): Promise<void> {
  const facts = await (await invocation.broker()).call('data.about', {});
  invocation.report(facts, () =>
    table(Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []))),
  );
}

async function archive(invocation: Invocation, kind: ArchiveKind, given?: string): Promise<void> {
  const target = path.resolve(given ?? `forgepilot-${kind}-${new Date().toISOString().slice(0, 10)}.zip`);
  if (existsSync(target)) throw new ForgeError('INVALID_INPUT', `${target} exists.`, { detail: 'Name a new file.' });
  const broker = await invocation.broker();
  const { path: made, bytes, entries } = await withProgress(invocation, broker.call('data.archive', { kind }));
  await copyFile(made, target, constants.COPYFILE_EXCL).finally(() => broker.call('data.discardArchive', { kind }));
  invocation.report({ path: target, bytes, entries }, () =>
    lines(
      `Wrote ${oneLine(target)}: ${count(entries, 'file')}, ${formatBytes(bytes, 'en')}.`,
      kind === 'export' &&
        'It has no keys of models or MCP servers, but your conversations and code are in it unmasked.',
    ),
  );
}

function describeRetention({ days, expired, kept }: RetentionPreview): string {
  if (days === 0) return 'All tasks are kept. Give --days, or run "forgepilot config set retentionDays 90".';
  return paragraphs(
    expired.total === 0
      ? `No task older than ${count(days, 'day')} can be deleted.`
      : lines(`${count(expired.total, 'task')} older than ${count(days, 'day')} would be deleted:`, listTasks(expired)),
    kept.total > 0 &&
      lines(
        `${kept.total} would be kept:`,
        listTasks(kept, ({ why }) => reasons[why]),
      ),
  );
}

async function prune(
  invocation: Invocation,
  { days, yes }: { days?: number; yes?: boolean },
): Promise<ExitCode | void> {
  const broker = await invocation.broker();
  if (!yes) {
    const preview = await broker.call('data.previewRetention', { days });
    const waits = preview.expired.total > 0 && !invocation.interactive;
    invocation.report(preview, () => paragraphs(describeRetention(preview), waits && 'Add --yes to delete them.'));
    if (waits) return exitCodes.waiting;
    if (preview.expired.total === 0 || !(await agrees('Delete them?'))) return;
  }
  const outcome = await withProgress(invocation, broker.call('data.applyRetention', { days }));
  invocation.report(outcome, () =>
    lines(`Deleted ${count(outcome.deleted, 'task')}.`, ...outcome.warnings.map(yellow)),
  );
}

function describeErase({ projects, tasks, profiles, unrecovered, keepsAudit, keepsBackups }: ErasePreview): string {
  const amounts = `${count(projects, 'project')}, ${count(tasks, 'task')} and ${count(profiles, 'model')}`;
  return paragraphs(
    lines(
      `This deletes ForgePilot's records of ${amounts}, with keys, settings, worktrees and indexes.`,
      'Your own files, commits and branches stay. Applied tasks can no longer be rolled back.',
      keepsAudit && 'The audit log stays, because only an admin may delete it.',
      keepsBackups && "The database's backups stay, because they also hold other tenants' data.",
    ),
    unrecovered.total > 0 &&
      lines(yellow(`Work that is neither applied nor discarded would be lost:`), listTasks(unrecovered)),
  );
}

async function erase(
  invocation: Invocation,
  { confirm, discardUnrecovered }: { confirm?: string; discardUnrecovered?: boolean },
): Promise<ExitCode | void> {
  const broker = await invocation.broker();
  const preview = await broker.call('data.previewErase', {});
  if (confirm === undefined) {
    const flags = `--confirm ${ERASE_WORD}${preview.unrecovered.total > 0 ? ' --discard-unrecovered' : ''}`;
    const next = !invocation.interactive && `Nothing was deleted. To go ahead, add ${flags}.`;
    invocation.report(preview, () => paragraphs(describeErase(preview), next));
    if (!invocation.interactive) return exitCodes.waiting;
  }
  const confirmation = confirm ?? (await askLine(`Type ${ERASE_WORD} to go ahead:`)) ?? '';
  const discards = confirm === undefined || discardUnrecovered ? preview.unrecovered.total : 0;
  const consent = { confirmation, discards, unrecoveredDigest: preview.unrecoveredDigest };
  const outcome = await withProgress(invocation, broker.call('data.erase', consent));
  invocation.report(outcome, () => lines('Everything has been deleted.', ...outcome.warnings.map(yellow)));
}

function parseDays(given: string): number {
  if (/^[1-9]\d*$/.test(given)) return Number(given);
  throw new InvalidArgumentError('Give a whole number of days, from 1.');
}

export function addDataCommands(program: Command): void {
  const data = program.command('data').description('see, export and delete what ForgePilot has stored');
  data.command('show', { isDefault: true }).description('print where it is, and how large').action(action(show));
  data.command('about').description('print the versions of ForgePilot and of what it runs on').action(action(about));
  data
    .command('export')
    .description('write all tasks, settings and records to a ZIP file, without the keys of models and MCP servers')
    .argument('[file]')
    .action(action((invocation, file?: string) => archive(invocation, 'export', file)));
  data
    .command('diagnostics')
    .description('write a ZIP file for a bug report, without names, prompts, code or keys')
    .argument('[file]')
    .action(action((invocation, file?: string) => archive(invocation, 'diagnostics', file)));
  data
    .command('prune')
    .description('show the finished tasks that are old enough to go, and delete them')
    .option('--days <number>', 'in place of the setting retentionDays', parseDays)
    .option('--yes', 'delete them without asking')
    .action(action(prune));
  data
    .command('delete')
    .description('delete everything that ForgePilot has stored, and none of your files')
    .option('--confirm <word>', `${ERASE_WORD}, to go ahead without being asked`)
    .option('--discard-unrecovered', 'also where work is neither applied nor discarded')
    .action(action(erase));
}
