import { Readable } from 'node:stream';
import type { Command } from 'commander';
import type { TaskReport } from '@shared/domain/report';
import { reportAsMarkdown } from '@shared/domain/report-markdown';
import { reportWords } from '@shared/domain/report-words';
import { ForgeError } from '@shared/errors';
import { action, type Invocation } from '../invocation';
import { pipeBytes } from '../terminal/output';
import { bold } from '../terminal/text';
import { colourPatch } from '../views/changes';
import { TASK_ID_HELP, wholeNumber } from './options';

async function printFix(invocation: Invocation, { review }: TaskReport, number: number): Promise<void> {
  const finding = review?.findings[number - 1];
  const patch = finding?.patch;
  if (!patch) {
    const cause = finding ? `Finding ${number} has no patch.` : `The task has no finding ${number}.`;
    throw new ForgeError('INVALID_INPUT', cause, { detail: finding?.patchProblem ?? '"show" lists the findings.' });
  }
  if (invocation.json || process.stdout.isTTY) return invocation.report({ patch }, () => colourPatch(patch));
  await pipeBytes(Readable.from([Buffer.from(patch)]));
}

async function report(invocation: Invocation, taskId: string, { fix }: { fix?: number }): Promise<void> {
  const taskReport = await (await invocation.broker()).call('reports.get', { taskId });
  if (fix !== undefined) return printFix(invocation, taskReport, fix);
  invocation.report(taskReport, () =>
    reportAsMarkdown(taskReport, reportWords)
      .trimEnd()
      .replace(/^#.*/gm, (heading) => bold(heading)),
  );
}

export function addReportCommands(program: Command): void {
  program
    .command('report')
    .description("print a task's report, as Markdown")
    .argument('<id>', TASK_ID_HELP)
    .option('--fix <number>', 'print only the patch of this finding, for "git apply"', wholeNumber())
    .action(action(report));
}
