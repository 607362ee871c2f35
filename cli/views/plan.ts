import { showInvisible } from '@shared/domain/approvals';
import type { Grant, PlanStep, PlanVersion } from '@shared/domain/plan';
import type { Task } from '@shared/domain/task';
import type { ApprovalMode } from '@shared/domain/vocabulary';
import type { Broker } from '@shared/node/broker-client';
import { bold, dim, indent, lines, oneLine, paragraphs, table, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { describePermit, numberedPermits } from './permit';
import { describeSandbox } from './sandbox';

export const IN_PLACE_WARNING = lines(
  'Edits reach your own files before you have reviewed them. Each file is saved first, so a rollback can put it back.',
  'What you edit while the model runs a command counts as its change. Ignored files that a command writes are not saved.',
);

export function section(title: string, items: string[] = []): string {
  return items.length === 0 ? '' : lines(dim(t(title)), ...items.map((item) => `- ${indent(item).trimStart()}`));
}

const modeMeanings: Record<ApprovalMode, string> = {
  strict: lines(
    'Strict mode: each edit and command still asks, planned or not.',
    'Only reads, the checks, the set-up command and what you allow in advance go ahead by themselves.',
  ),
  balanced: 'The planned files and commands, the checks, reads and read-only commands go ahead. Anything else asks.',
  auto: lines(
    'Automatic mode: any ordinary edit, planned commands, and known read, test, build and format commands go ahead.',
    'Unknown commands and high-risk actions ask.',
  ),
};

function describeStep({ title, description, riskLevel = 'low', ...step }: PlanStep, index: number): string {
  const risk = riskLevel === 'low' ? '' : ` ${yellow(t`(${t(riskLevel)} risk)`)}`;
  const names = showInvisible([...step.expectedFiles, ...step.expectedCommands].join(', '));
  return lines(
    `${index + 1}. ${oneLine(title)}${risk}`,
    indent(lines(description && dim(description), names && dim(names)), 3),
  );
}

/** `more` is what runs although the plan does not name it. */
export function describeGrant(grant: Grant, more: Record<string, string[]> = {}): string {
  const lists = {
    write: grant.files,
    run: grant.commands,
    ...more,
    'will not run': grant.refused,
    'never edit': grant.forbiddenFiles,
    'never run': grant.forbiddenCommands,
  };
  const rows = Object.entries(lists).flatMap(([verb, items]) =>
    items.map((item) => [dim(t(verb)), showInvisible(item)]),
  );
  const highRisk = lines(
    yellow(t`High risk: each asks, unless it is allowed in advance`),
    indent(numberedPermits(grant.highRisk)),
  );
  return indent(lines(table(rows), grant.highRisk.length > 0 && highRisk) || t`No files and no commands.`);
}

function describeContent({ version, content }: PlanVersion): string {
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
  return lines(bold(version > 1 ? t`Plan, version ${version}` : t`Plan`), indent(body));
}

export async function describeWaitingPlan(broker: Broker, task: Task, plan: PlanVersion): Promise<string> {
  const { projectId, inPlace, approval, checkCommands: check } = task;
  const { trust, setupCommand, access } = await broker.call('projects.get', { projectId });
  const rules = approval === 'strict' ? [] : access.rules;
  const notes = lines(
    rules.length > 0 && lines(t`The project's saved rules also allow:`, indent(lines(...rules.map(describePermit)))),
    inPlace && yellow(t(IN_PLACE_WARNING)),
    trust === 'commands'
      ? await describeSandbox(broker, projectId)
      : yellow(t`This project is not trusted for commands, so none will run, and no checks either.`),
  );
  return paragraphs(
    describeContent(plan),
    lines(
      bold(t`Approving it allows, in ${inPlace ? t`your own folder` : t`a separate worktree`}`),
      indent(t(modeMeanings[approval])),
      describeGrant(plan.grant, { check, 'set up': setupCommand && !inPlace ? [setupCommand] : [] }),
      indent(notes),
    ),
  );
}

/** The project's present settings say nothing about an earlier decision, so they are left out. */
export function describePastPlan({ plan: newest, permits }: Task, plan: PlanVersion): string {
  const held = plan.version === newest?.version ? permits.filter(({ action }) => action !== 'scripts') : [];
  return paragraphs(
    describeContent(plan),
    lines(bold('What approval allows'), describeGrant(plan.grant)),
    held.length > 0 && lines(bold('Allowed for this task'), indent(lines(...held.map(describePermit)))),
  );
}
