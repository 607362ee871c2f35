import type { Grant, PlanStep, PlanVersion } from '@shared/domain/plan';
import { bold, dim, indent, lines, oneLine, paragraphs, yellow } from '../terminal/text';

export const NO_SANDBOX_WARNING = 'Commands run as you, without a sandbox: they can reach your files and the network.';

export const IN_PLACE_WARNING = lines(
  'Edits reach your own files before you have reviewed them. Each file is saved first, so a rollback can put it back.',
  'What you edit while the model runs a command counts as its change. Ignored files that a command writes are not saved.',
);

export function section(title: string, items: string[] = []): string {
  return items.length === 0 ? '' : lines(dim(title), ...items.map((item) => `- ${indent(item).trimStart()}`));
}

function describeStep({ title, description, riskLevel = 'low' }: PlanStep, index: number): string {
  const risk = riskLevel === 'low' ? '' : ` ${yellow(`(${riskLevel} risk)`)}`;
  return lines(`${index + 1}. ${oneLine(title)}${risk}`, description && indent(dim(description), 3));
}

export function describeGrant({ files, commands }: Grant): string {
  const allowed = [
    ...files.map((file) => `${dim('write')}  ${oneLine(file)}`),
    ...commands.map((command) => `${dim('run')}    ${oneLine(command)}`),
  ];
  return indent(allowed.join('\n') || 'No files and no commands.');
}

export function describePlan({ version, content, grant }: PlanVersion, inPlace: boolean): string {
  const body = paragraphs(
    content.goal,
    content.steps.map(describeStep).join('\n'),
    section('Known facts', content.knownFacts),
    section('Assumptions', content.assumptions),
    section('Not part of this', content.nonGoals),
    section('Modules', content.modules),
    section('Files to delete', content.filesToDelete),
    section('Verification', content.verification),
    section('Risks', content.risks),
    section('Way back', content.rollback ? [content.rollback] : []),
    section('Open questions', content.openQuestions),
  );
  return paragraphs(
    lines(bold(version > 1 ? `Plan, version ${version}` : 'Plan'), indent(body)),
    lines(
      bold(`Approving it allows, in ${inPlace ? 'your own folder' : 'a separate worktree'}`),
      describeGrant(grant),
      inPlace && indent(yellow(IN_PLACE_WARNING)),
      indent(yellow(NO_SANDBOX_WARNING)),
    ),
  );
}
