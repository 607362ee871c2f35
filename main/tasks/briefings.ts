import { formatCommand } from '@shared/domain/command-line';
import { asData, type Part, type UserMessage } from '@shared/domain/conversation';
import type { EventBody } from '@shared/domain/events';
import type { Question } from '@shared/domain/plan';
import type { AgentRole } from '@shared/domain/vocabulary';
import { In } from 'typeorm';
import { gatherContributions } from '../context/contributors';
import { earlierTasks } from '../context/earlier-tasks';
import { openingInstructions } from '../context/instructions';
import { findOrientation, orientingParts } from '../context/orientation';
import { bullets, contributedParts, openingOf, titled } from '../context/parts';
import { plannedPicks, plannersPicks, readPicks } from '../context/sources';
import { changeToReview } from '../modes/review-parts';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { runInWorker } from '../tools/in-worker';
import type { TaskContext, TaskRun } from './context';
import type { TaskRecord } from './record';

// The messages that open each role's conversation. The roles' standing instructions are with the agent. Material
// comes first and the request after it, where a model heeds it best.

export function describeAnswers(questions: Question[], answers: string[]): string {
  return questions
    .map(({ text }, index) => `Question: ${text}\nAnswer: ${answers[index] || '(none given)'}`)
    .join('\n\n');
}

/** What the user has said since the request, for the roles that were not there. */
export async function userRemarks({ store, ref }: Pick<TaskContext, 'store' | 'ref'>): Promise<string> {
  const type = In<EventBody['type']>(['questions-required', 'questions-answered', 'plan-rejected', 'user-message']);
  const rows = await store.transact(ref.tenant, ({ events }) =>
    events.find({ taskId: ref.id, type }, { order: { sequence: 'ASC' } }),
  );
  let questions: Question[] = [];
  const remarks: string[] = [];
  for (const { body } of rows) {
    if (body.type === 'questions-required') questions = body.questions;
    if (body.type === 'questions-answered') remarks.push(describeAnswers(questions, body.answers));
    if (body.type === 'plan-rejected' && body.feedback) remarks.push(`On an earlier plan: ${body.feedback}`);
    if (body.type === 'user-message') remarks.push(body.text);
  }
  return remarks.join('\n\n');
}

function describeChecks({ row, project }: TaskRecord): string {
  if (project.trust === 'write') return 'The user does not allow commands in this project, so nothing can be run.';
  if (row.options.checks.length === 0) return 'The project has no known checks.';
  const checks = bullets(row.options.checks.map((check) => `${check.kind}: ${formatCommand(check)}`));
  return `These run by themselves once the code is written:\n${checks}`;
}

/** Enough for the coder, whose plan names the files. Listing a large project again would hold up its first edit. */
function describeToolchain({ project: { facts } }: TaskRecord): string {
  const listed = (items: string[]): string => items.join(', ') || 'none found';
  return `Languages: ${listed(facts.languages.map(({ name }) => name))}\nBuild tools: ${listed(facts.buildTools)}`;
}

/** What the task itself says, which is always sent whole. */
function facts(texts: Record<string, string | null | undefined>): Part[] {
  return Object.entries(texts).flatMap(([title, text]) => titled('task', title, text, 'A fact of the task'));
}

function requestParts({ row }: TaskRecord, remarks = ''): Part[] {
  return [
    ...titled('request', 'Request', row.goal, 'The user wrote it'),
    ...titled('request', 'What the user added', remarks, "The user's answers and messages"),
  ];
}

function projectPart(summary: string): Part[] {
  return titled('brief', 'Project', asData(summary), 'What was detected of the project');
}

/** `background` goes before the request, and `own` after it. */
async function contributed(
  run: TaskRun,
  record: TaskRecord,
  role: AgentRole,
): Promise<Record<'background' | 'own', Part[]>> {
  const parts = contributedParts(await gatherContributions(run, record, role));
  const { background = [], own = [] } = Object.groupBy(parts, ({ source }) =>
    source === 'brief' || source === 'lesson' || source === 'skills' ? 'background' : 'own',
  );
  return { background, own };
}

/** For the roles that have to find their own way. */
async function exploringParts(run: TaskRun, record: TaskRecord, role: AgentRole): Promise<Part[]> {
  const [summary, orientation, { background, own }] = await Promise.all([
    onceMoreIfWorkerDies(() => runInWorker(run, record, 'get_project_summary', {})),
    findOrientation(run, record),
    contributed(run, record, role),
  ]);
  const { picks } = orientation;
  const named = picks.flatMap(({ source, path }) => (source === 'reference' || source === 'checks' ? path : []));
  const [instructions, sources, earlier] = await Promise.all([
    openingInstructions(run, record, named),
    readPicks(run, record, picks),
    earlierTasks(
      run,
      record,
      picks.map(({ path }) => path),
    ),
  ]);
  return [
    ...instructions,
    // The planner is told the task's own checks, which need not be the detected ones.
    ...projectPart(role === 'planner' ? summary.replace(/^Checks: .*\n/m, '') : summary),
    ...background,
    ...earlier,
    ...orientingParts(orientation),
    ...sources,
    ...requestParts(record),
    ...own,
  ];
}

export async function analystBriefing(run: TaskRun, record: TaskRecord): Promise<UserMessage> {
  return openingOf(await exploringParts(run, record, 'analyst'));
}

export async function plannerBriefing(run: TaskRun, record: TaskRecord): Promise<UserMessage> {
  const fromHead =
    'The work will start from the last commit. The uncommitted changes that you can see will not be there.';
  return openingOf([
    ...(await exploringParts(run, record, 'planner')),
    ...facts({
      Checks: describeChecks(record),
      'Starting point': record.row.options.base === 'head' ? fromHead : null,
    }),
  ]);
}

const workplaces = {
  worktree:
    'In a git worktree, a separate copy of the project that has its dependencies but not its other ignored files. ' +
    "The user's own files change only when they accept your diff.",
  inPlace:
    "In the user's own folder, which may hold their uncommitted work. They may edit while you do, so read a file " +
    'again if an edit does not match. Never undo a change that is not yours.',
};

export async function coderBriefing(run: TaskRun, record: TaskRecord): Promise<UserMessage> {
  const { files = [], commands = [], forbiddenFiles = [], forbiddenCommands = [] } = record.plan?.grant ?? {};
  const { named = [], found = [] } = Object.groupBy(await plannersPicks(run), ({ source }) =>
    source === 'reference' ? 'named' : 'found',
  );
  // A file that is to be changed is wanted whole, and not only around a line that the request names.
  const references = named.map((pick) => (files.includes(pick.path) ? { ...pick, ranges: [] } : pick));
  const planned = plannedPicks(record);
  // A definition was only a guess at where the work is, and a plan that names its files knows better.
  const others = found.filter(({ source }) => source !== 'definition' || planned.length === 0);
  const [instructions, sources, earlier, { background, own }] = await Promise.all([
    openingInstructions(run, record, [...files, ...named.map(({ path }) => path)]),
    readPicks(run, record, [...references, ...planned, ...others]),
    earlierTasks(run, record, files),
    contributed(run, record, 'coder'),
  ]);
  return openingOf([
    ...instructions,
    ...projectPart(describeToolchain(record)),
    ...background,
    ...earlier,
    ...sources,
    ...requestParts(record, await userRemarks(run)),
    ...own,
    ...facts({
      'Where you work': record.row.options.inPlace ? workplaces.inPlace : workplaces.worktree,
      'The approved plan': JSON.stringify(record.plan?.content, null, 1),
      'Files that the plan lets you write': bullets(files) || 'None.',
      'Commands that the plan lets you run': bullets(commands),
      'Files and commands that the user has forbidden': bullets([...forbiddenFiles, ...forbiddenCommands]),
      Checks: describeChecks(record),
    }),
  ]);
}

export async function reviewerBriefing(run: TaskRun, record: TaskRecord): Promise<UserMessage> {
  const { row, plan, patch, checks } = record;
  const { assumptions = [], nonGoals = [], risks = [] } = plan?.content ?? {};
  const diff = await changeToReview(run, record);
  const results = checks
    .filter(({ stale }) => !stale)
    .map(({ command, passed, runId }) => `${command}: ${passed ? 'passed' : 'FAILED'} (output id "${runId}")`);
  const { background, own } = await contributed(run, record, 'reviewer');
  const account = row.summary && asData(row.summary);
  return openingOf([
    ...(await openingInstructions(run, record, patch?.changes.map(({ path }) => path) ?? [])),
    ...background,
    ...requestParts(record, await userRemarks(run)),
    ...facts({
      "The plan's goal": plan?.content.goal,
      'Assumptions that the user has accepted': bullets(assumptions),
      'Not to be done, by the approved plan': bullets(nonGoals),
      'Risks that the user knows of': bullets(risks),
    }),
    ...titled('brief', "The coder's own account, which may be wrong", account, "The coder's last reply"),
    ...own,
    ...facts({ 'Checks on this change': bullets(results) || 'None have run.' }),
    // Mode review has cut its diff into parts that fit.
    ...titled(row.mode === 'review' ? 'task' : 'change', 'The change', diff, 'It is what is reviewed'),
  ]);
}
