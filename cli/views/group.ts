import { showInvisible } from '@shared/domain/approvals';
import type { BoardMessage, Part } from '@shared/domain/group';
import type { Figures, Group, GroupSummary, Member } from '@shared/domain/group-standing';
import { type GroupKind, type GroupStatus, isGroupWorking, type MemberState } from '@shared/domain/group-rules';
import {
  bold,
  count,
  cyan,
  dim,
  duration,
  green,
  indent,
  lines,
  localTime,
  oneLine,
  paragraphs,
  red,
  table,
  yellow,
} from '../terminal/text';
import { describeError } from './error';
import { describeRun, runsOf } from './landing';
import { describeSteps, groupCommand, shortId, type Step, typed } from './next-steps';
import { describeGrant } from './plan';
import { describeStatus } from './task';

const RANKING_RULE =
  'Ranked by checks passed, then weakened tests, then findings from critical to low, then changed lines, then cost and tokens.';

const statusWords: Record<GroupStatus, string> = {
  running: cyan('running'),
  landing: cyan('checking the parts together'),
  asking: yellow('waiting for your answer'),
  ready: yellow('ready'),
  paused: yellow('paused'),
  interrupted: red('interrupted'),
  failed: red('failed'),
  applied: green('applied'),
  rolledBack: dim('rolled back'),
  cancelled: dim('cancelled'),
};

const stateWords: Partial<Record<MemberState, string>> = {
  waiting: dim('not started'),
  held: yellow('held by an earlier part'),
  done: green('done'),
  applied: green('applied'),
};

export const nounOf = (kind: GroupKind): string => (kind === 'team' ? 'Part' : 'Attempt');

export function describeState({ state, task, outdated, figures }: Member): string {
  if (figures?.files === 0 && (state === 'done' || task?.status === 'rolledBack')) return yellow('changed nothing');
  const failsChecks = state === 'failed' && task?.status === 'awaitingPatchApproval' && red('its checks fail');
  const words = stateWords[state] ?? (failsChecks || (task ? describeStatus(task.status) : dim('never started')));
  return outdated ? `${words}, ${yellow('on an earlier result')}` : words;
}

function describeOrder({ part, reason, subject }: Part['after'][number]): string {
  const why = {
    files: `both write ${subject}`,
    mention: `it names ${subject}`,
    command: `${subject} may touch any file`,
    test: `it tests ${subject}`,
    chosen: 'your choice',
  }[reason];
  return `after part ${part}: ${oneLine(showInvisible(why))}`;
}

export function describeSplit(parts: Part[]): string {
  const describePart = ({ number, title, steps, after, grant }: Part): string =>
    lines(
      `${bold(`Part ${number}`)}  ${oneLine(title)}  ${dim(`(${steps.length > 1 ? 'steps' : 'step'} ${steps.join(', ')})`)}`,
      indent(lines(...after.map(describeOrder)) || 'starts at once'),
      describeGrant({ ...grant, refused: [], forbiddenFiles: [], forbiddenCommands: [] }),
    );
  return paragraphs(...parts.map(describePart));
}

function describeChecks({ checks: { passed, failed, total }, weakenedTests }: Figures): string {
  const colour = failed > 0 ? red : passed === total ? green : dim;
  const weakened = weakenedTests > 0 ? yellow(`, ${count(weakenedTests, 'test file')} weakened`) : '';
  return (passed + failed > 0 ? colour(`${passed}/${total}`) : dim(total === 0 ? 'none' : 'not run')) + weakened;
}

function describeFindings({ findings }: Figures): string {
  if (!findings) return dim('not reviewed');
  const found = Object.entries(findings).filter(([, amount]) => amount > 0);
  return found.map(([severity, amount]) => `${amount} ${severity}`).join(', ') || 'none';
}

function figureCells(figures: Figures | null): string[] {
  if (!figures) return [];
  const { files, additions, deletions, tokens, costUsd, runningMs } = figures;
  const size = `${count(files, 'file')} +${additions} -${deletions}`;
  const cost = costUsd > 0 ? `$${costUsd.toFixed(4)}` : '-';
  return [describeChecks(figures), describeFindings(figures), size, String(tokens), cost, duration(runningMs)];
}

function describeMembers({ kind, members }: Group): string {
  const figures = ['CHECKS', 'FINDINGS', 'SIZE', 'TOKENS', 'COST', 'TIME'];
  const taskOf = ({ task }: Member): string => (task ? shortId(task) : '-');
  if (kind === 'attempts') {
    const rows = members.map((member) => [
      String(member.number),
      member.rank === 1 ? green('1') : String(member.rank ?? '-'),
      taskOf(member),
      oneLine(member.profile ?? member.task?.model ?? '-'),
      describeState(member),
      ...figureCells(member.figures),
    ]);
    return lines(
      table([['ATTEMPT', 'RANK', 'TASK', 'MODEL', 'STATE', ...figures].map(dim), ...rows]),
      dim(RANKING_RULE),
    );
  }
  const rows = members.map((member) => [
    String(member.number),
    oneLine(member.title),
    member.after.map(({ part }) => part).join(',') || '-',
    taskOf(member),
    describeState(member),
    ...figureCells(member.figures).slice(0, 3),
  ]);
  return table([['PART', 'TITLE', 'AFTER', 'TASK', 'STATE', ...figures.slice(0, 3)].map(dim), ...rows]);
}

export function describeMessage({ sender, text }: BoardMessage): string {
  return `${bold(`${oneLine(sender)}:`)} ${indent(text).trimStart()}`;
}

function memberSteps(group: Group, { number, state, task, actions, outdated, figures }: Member): Step[] {
  if (!task) return [];
  const [place, id, name] = [
    `${shortId(group)} ${number}`,
    shortId(task),
    `${nounOf(group.kind).toLowerCase()} ${number}`,
  ];
  const canRetry =
    actions.includes('retry') &&
    (state === 'failed' || state === 'dropped' || outdated || (state === 'done' && figures?.files === 0));
  const offers: [isOffered: boolean, ...Step][] = [
    [state === 'asking', `show ${id}`, `see what ${name} asks, and answer it`],
    [state === 'failed' && actions.includes('accept'), `send ${id} "…"`, `steer ${name}`],
    [actions.includes('accept'), `team accept ${place}`, `go on from ${name} although its checks fail`],
    [canRetry, `${groupCommand(group)} retry ${place}`, `start ${name} afresh`],
  ];
  return offers.filter(([isOffered]) => isOffered).map(([, ...step]) => step);
}

function nextSteps(group: Group): Step[] {
  const { actions, members, status, landing } = group;
  const command = (verb: string): string => `${groupCommand(group)} ${verb} ${shortId(group)}`;
  const best = members
    .filter((member) => member.actions.includes('pick'))
    .sort((a, b) => (a.rank ?? 99) - (b.rank ?? 99))[0];
  const isOver = ['applied', 'cancelled', 'rolledBack'].includes(status);
  const offers: [isOffered: boolean, ...Step][] = [
    [isGroupWorking(status), command('watch'), 'follow it'],
    [actions.includes('resume'), command('resume'), 'go on where it stopped'],
    [members.some(({ figures }) => figures?.files), 'diff TASK', 'read one change, also a discarded one'],
    [best !== undefined, `${command('pick')} ${best?.number}`, 'write that attempt, or another, to your files'],
    [landing?.status === 'failed', `landings show ${landing && shortId(landing)}`, 'see why they failed together'],
    [actions.includes('land'), command('land'), 'write all parts to your files, if their checks pass together'],
    [actions.includes('undo'), `${command('undo')} --yes`, 'take it out of your files again'],
    [actions.includes('discard') && isOver, `${command('discard')} --yes`, 'discard what is not applied'],
  ];
  const own = offers.filter(([isOffered]) => isOffered).map(([, ...step]) => step);
  return [...members.flatMap((member) => memberSteps(group, member)), ...own];
}

export function describeGroupHeading(group: Group): string {
  const members = count(group.size, nounOf(group.kind).toLowerCase());
  const facts = [
    shortId(group),
    members,
    `${group.workers} at once`,
    `plan of task ${shortId({ id: group.planTaskId })}`,
  ];
  return lines(bold(oneLine(group.title)), dim(facts.join(' · ')));
}

/** How it stands, and what to type next. */
export function describeGroupOutcome(group: Group): string {
  const { kind, status, landing, error } = group;
  const runs = landing ? runsOf(landing).map(describeRun) : [];
  return paragraphs(
    describeMembers(group),
    runs.length > 0 && lines(bold('Checks on all parts together'), indent(lines(...runs))),
    lines(
      `${kind === 'team' ? 'Team' : 'Attempts'} ${shortId(group)}: ${statusWords[status]}.`,
      status === 'applied' && 'Nothing is staged or committed.',
      landing?.checks.length === 0 && yellow('There are no checks, so nothing has tested the parts.'),
      landing?.stale &&
        yellow('Your files changed after the trial began, so the checks did not run on exactly this result.'),
      error && describeError(error),
    ),
    describeSteps(nextSteps(group)),
  );
}

export function describeGroups(groups: GroupSummary[], kind: GroupKind): string {
  if (groups.length === 0) return `None yet. "${typed(`${groupCommand({ kind })} run GOAL`)}" starts one.`;
  const rows = groups.map((group) => [
    shortId(group),
    statusWords[group.status],
    `${group.done}/${group.size}`,
    localTime(group.createdAt),
    oneLine(group.title),
  ]);
  return table([['ID', 'STATUS', 'DONE', 'STARTED', 'TITLE'].map(dim), ...rows]);
}
