import type { Command } from 'commander';
import type { Brief, BriefProgress, Claim } from '@shared/domain/brief';
import { briefSections, describeClaim, doubtTexts, placeOf, sectionTitles } from '@shared/domain/brief-terms';
import { ForgeError } from '@shared/errors';
import { findProject } from '../find-project';
import { action, type Invocation } from '../invocation';
import { onInterrupt } from '../terminal/interrupt';
import { printToStderr } from '../terminal/output';
import { bold, count, cyan, dim, lines, localTime, oneLine, paragraphs, yellow } from '../terminal/text';
import { describeSteps } from '../views/next-steps';

const stageTexts: Record<BriefProgress['stage'], string> = {
  reading: 'Reading the key files…',
  asking: 'The model is writing…',
  repairing: 'Its reply could not be used, so it is writing again…',
};

function claimLine(claim: Claim): string {
  const parts = [
    claim.subject && cyan(oneLine(claim.subject)),
    oneLine(describeClaim(claim)),
    dim(oneLine(placeOf(claim))),
  ];
  return `${claim.source === 'model' ? '*' : ' '} ${parts.filter(Boolean).join('  ')}`;
}

function describeBrief({ claims, confidence, written, error }: Brief): string {
  const sections = briefSections.map((name) => {
    const own = claims.filter(({ section }) => section === name);
    return own.length > 0 && lines(bold(sectionTitles[name]), ...own.map(claimLine));
  });
  const dropped = written?.dropped ? ` Dropped for lack of a file: ${count(written.dropped, 'claim')}.` : '';
  return paragraphs(
    paragraphs(...sections) || 'Nothing was found to describe: no README, manifest or source file.',
    lines(
      [`${bold('Confidence:')} ${confidence.level}.`, ...confidence.doubts.map((doubt) => doubtTexts[doubt])].join(' '),
      written && dim(`* Written by ${oneLine(written.model)}, ${localTime(written.writtenAt)}.${dropped}`),
      error && yellow(`The model's part was not written: ${error.message} ${error.detail}`),
    ),
    !written && claims.length > 0 && describeSteps([['brief write', 'have the model explain the project']]),
  );
}

/** Follows the model's writing, if any, to its end. Ctrl-C stops it. */
async function show(invocation: Invocation, { write }: { write: boolean }): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  let brief = write ? null : await broker.call('brief.get', { projectId });
  let progress = brief ? brief.writing : await broker.call('brief.write', { projectId });
  let isCancelled = false;
  const stopListening = onInterrupt(() => {
    isCancelled = true;
    broker.call('brief.cancel', { projectId }).catch(() => {});
  });
  for (; progress; brief = null) {
    if (!invocation.json) printToStderr(stageTexts[progress.stage]);
    progress = await broker.call('brief.progress', { projectId, seen: progress.step });
  }
  stopListening();
  const result = brief ?? (await broker.call('brief.get', { projectId }));
  if (isCancelled) throw new ForgeError('CANCELLED', 'The brief was not written.', { recoverable: true });
  if (write && result.error) throw new ForgeError(result.error.code, result.error.message, result.error);
  invocation.report(result, () => describeBrief(result));
}

async function forget(invocation: Invocation): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const brief = await broker.call('brief.forget', { projectId });
  invocation.report(brief, () => "The model's part is deleted, and is not written again until you ask.");
}

export function addBriefCommands(program: Command): void {
  const brief = program.command('brief').description('describe the project, with a file for each claim');
  brief
    .command('show', { isDefault: true })
    .description("show it; if key files have changed, the model's part is renewed first")
    .action(action((invocation) => show(invocation, { write: false })));
  brief
    .command('write')
    .description('send the starts of key files to the summariser, and have it explain the project')
    .action(action((invocation) => show(invocation, { write: true })));
  brief.command('forget').description("delete the model's part, and stop renewing it").action(action(forget));
}
