import fs from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { patchFileName } from '@shared/domain/ways-out';
import { ForgeError } from '@shared/errors';
import { patchBytes } from '../drive/patch';
import { action, type Invocation } from '../invocation';
import { lines, oneLine, paragraphs, yellow } from '../terminal/text';
import { readStandardInput, refuseExisting } from '../uploads';
import { describeCommit, describeCommitPreview, describeSkipped } from '../views/commit';
import { asArgument, describeNextSteps, shortId } from '../views/next-steps';
import { describeStatus } from '../views/task';
import { TASK_ID_HELP } from './options';

type CommitMethod = 'branches.commit' | 'branches.cherryPick' | 'branches.keep';

interface CommitOptions {
  message?: string;
  preview?: boolean;
}

async function exportPatch(
  invocation: Invocation,
  taskId: string,
  options: { output?: string; force?: boolean },
): Promise<void> {
  const broker = await invocation.broker();
  const task = await broker.call('tasks.refresh', { taskId });
  const patch = await buffer(patchBytes(broker, task.id, { accepted: true }));
  if (patch.length === 0) {
    throw new ForgeError('INVALID_TASK_STATE', 'The task has no accepted change to export.', {
      detail: task.changes.length > 0 ? 'Accept some of it with "choose".' : 'It has changed nothing so far.',
    });
  }
  const file = path.resolve(options.output ?? patchFileName(task));
  await fs
    .writeFile(file, patch, { flag: options.force ? 'w' : 'wx' })
    .catch((error: unknown) => refuseExisting(file, error));
  const isInFiles = task.inPlace || task.applied !== null;
  const place = isInFiles ? 'another copy of the project' : "the project's folder";
  invocation.report({ path: file, bytes: patch.length }, () =>
    lines(`Wrote the accepted change to ${oneLine(file)}.`, `To use it, in ${place}: git apply ${asArgument(file)}`),
  );
}

async function commit(
  invocation: Invocation,
  method: CommitMethod,
  taskId: string,
  options: CommitOptions,
): Promise<void> {
  const message = options.message === '-' ? await readStandardInput() : options.message;
  const broker = await invocation.broker();
  if (options.preview) {
    await broker.call('tasks.refresh', { taskId });
    const preview = await broker.call('branches.previewCommit', { taskId });
    return invocation.report(preview, () => describeCommitPreview(preview));
  }
  const task = await broker.call(method, { taskId, message });
  invocation.report(task, () =>
    paragraphs(
      lines(
        `Task ${shortId(task)}: ${describeStatus(task.status)}.`,
        describeCommit(task),
        task.verdict === 'failed' && yellow('A check fails on this change.'),
        task.verdict === 'notRun' && yellow('The checks have not run on this change.'),
        task.commit && describeSkipped(task.commit),
      ),
      describeNextSteps(task),
    ),
  );
}

export function addBranchCommands(program: Command): void {
  const committing = (name: string, method: CommitMethod, description: string): Command =>
    program
      .command(name)
      .description(description)
      .argument('<id>', TASK_ID_HELP)
      .option('-m, --message <text>', 'in place of the drafted commit message; "-" reads standard input')
      .action(action((invocation, id: string, options: CommitOptions) => commit(invocation, method, id, options)));

  program
    .command('export')
    .description('save the accepted change as a patch file')
    .argument('<id>', TASK_ID_HELP)
    .option('-o, --output <file>', 'where to save it (default: forgepilot-<id>.patch in the current folder)')
    .option('--force', 'replace the file if it exists')
    .action(action(exportPatch));
  committing('commit', 'branches.commit', "commit the accepted change on the task's branch").addOption(
    new Option('--preview', 'only show the drafted message').conflicts('message'),
  );
  committing('cherry-pick', 'branches.cherryPick', 'commit it, and put that on your current branch');
  committing('keep', 'branches.keep', 'commit it, end the task and keep its branch');
}
