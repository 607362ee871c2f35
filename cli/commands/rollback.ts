import { type Command, Option } from 'commander';
import type { RollbackPreview } from '@shared/domain/changes';
import type { Task } from '@shared/domain/task';
import { ForgeError } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { artifactText } from '../drive/patch';
import { UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { print } from '../terminal/output';
import { agrees } from '../terminal/prompt';
import { bold, count, dim, indent, lines, oneLine, paragraphs, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { colourPatch, describeOperation } from '../views/changes';
import { describeStanding } from '../views/task';
import { seenOption, TASK_ID_HELP } from './options';

/** The time to compare grows with the square of this, and nobody reads a longer preview. */
const MAX_COMPARED_EDITS = 5000;

type PreviewedFile = Pick<RollbackPreview['files'][number], 'path' | 'operation' | 'from'> & {
  /** Unified hunks; null where the file is binary or too large. */
  diff: string | null;
};

interface Preview {
  files: PreviewedFile[];
  conflicts: string[];
}

export async function previewOf(broker: Broker, { id: taskId, status, inPlace }: Task): Promise<Preview> {
  if (status !== 'completed' && !inPlace) return { files: [], conflicts: [] };
  const { files, conflicts } = await broker.call('tasks.previewRollback', { taskId });
  const { structuredPatch } = await import('diff');
  const read = async (artifact: string | null): Promise<string> =>
    artifact ? artifactText(broker, taskId, artifact) : '';
  const previewed: PreviewedFile[] = [];
  for (const { before, after, notShown, ...file } of files) {
    const options = { context: 3, maxEditLength: MAX_COMPARED_EDITS };
    const patch = notShown
      ? undefined
      : structuredPatch('', '', await read(before), await read(after), '', '', options);
    const hunks = patch?.hunks.map(
      (hunk) =>
        `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@\n${hunk.lines.join('\n')}\n`,
    );
    previewed.push({ ...file, diff: hunks?.join('') ?? null });
  }
  return { files: previewed, conflicts };
}

export function describePreview({ files, conflicts }: Preview): string {
  if (conflicts.length > 0) {
    return lines(
      yellow(t`A rollback would write nothing, because your later edits conflict with it in:`),
      ...conflicts.map((path) => indent(oneLine(path))),
      t`Undo those edits, or take the change out of these files by hand.`,
    );
  }
  if (files.length === 0) return t`A rollback would write none of your files.`;
  const describe = ({ diff, ...file }: PreviewedFile): string =>
    lines(
      describeOperation(file).join(' '),
      diff === null ? dim(t`Binary, or too large to show.`) : diff && colourPatch(diff),
    );
  return paragraphs(bold(t`A rollback would change ${count(files.length, 'file')}`), ...files.map(describe));
}

async function confirmRollback(broker: Broker, task: Task): Promise<void> {
  const { title, projectPath } = task;
  const writes = task.applied !== null || task.inPlace;
  const preview = await previewOf(broker, task);
  if (preview.conflicts.length > 0) {
    throw new ForgeError(
      'PATCH_CONFLICT',
      `Your later edits conflict with a rollback in ${preview.conflicts.join(', ')}.`,
      {
        detail: 'Nothing was written. Settle those files, then try again.',
        recoverable: true,
      },
    );
  }
  if (writes) print(`${describePreview(preview)}\n`);
  const question = writes ? `Undo "${title}" in ${projectPath}?` : `Discard "${title}" and its unapplied change?`;
  if (!(await agrees(oneLine(question)))) {
    throw new ForgeError('CANCELLED', 'Nothing was rolled back.', { recoverable: true });
  }
}

async function rollback(
  invocation: Invocation,
  taskId: string,
  options: { yes?: boolean; preview?: boolean; seen?: number },
): Promise<void> {
  if (!options.yes && !options.preview && !invocation.interactive) {
    throw new UsageError(
      'A rollback must be confirmed, and nobody is here to ask.',
      'Add --yes, or look first with --preview.',
    );
  }
  const broker = await invocation.broker();
  const task = await broker.call('tasks.get', { taskId });
  if (options.preview) {
    const preview = await previewOf(broker, task);
    return invocation.report(preview, () => describePreview(preview));
  }
  if (!options.yes) await confirmRollback(broker, task);
  const seen = options.seen ?? (options.yes ? undefined : task.sequence);
  const rolledBack = await broker.call('tasks.rollback', { taskId, seen });
  invocation.report(rolledBack, () => describeStanding(rolledBack));
}

async function reapply(invocation: Invocation, taskId: string): Promise<void> {
  const task = await (await invocation.broker()).call('tasks.reapply', { taskId });
  invocation.report(task, () => describeStanding(task));
}

export function addRollbackCommands(program: Command): void {
  program
    .command('rollback')
    .description('undo an applied task, or discard an unapplied one')
    .argument('<id>', TASK_ID_HELP)
    .option('--yes', 'do not ask first')
    .addOption(new Option('--preview', 'only show what it would write').conflicts('yes'))
    .addOption(seenOption().conflicts('preview'))
    .action(action(rollback));
  program.command('reapply').description('undo a rollback').argument('<id>', TASK_ID_HELP).action(action(reapply));
}
