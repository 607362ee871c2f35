import { formatCommand } from '@shared/domain/command-line';
import { asData } from '@shared/domain/conversation';
import type { EventBody } from '@shared/domain/events';
import type { Question } from '@shared/domain/plan';
import type { RankedFile } from '@shared/domain/search';
import type { AgentRole, TaskMode } from '@shared/domain/vocabulary';
import { In } from 'typeorm';
import { gatherContributions } from '../context/contributors';
import { orient } from '../search/context';
import { taskScope } from '../search/scope';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { runInWorker } from '../tools/in-worker';
import { judgeEffects } from '../tools/judgement';
import { type TaskRun, unlessStopped } from './context';
import type { TaskRecord } from './record';
import { shownScope } from './shown';

// The messages that open each role's conversation. The roles' standing instructions are with the agent.

const modeGuidance: Partial<Record<TaskMode, string>> = {
  fix: 'This is a bug fix. Find the cause, change as little as fixes it, and cover it with a test where you can.',
  test: "This task is about tests. Follow the style of the project's tests, and leave the code under test alone.",
  refactor: 'This is a refactoring. Behaviour and public interfaces must stay as they are.',
  docs: 'This task is about documentation. Check each statement against the code, and change no behaviour.',
};

function sections(parts: Record<string, string | null | undefined>): string {
  return Object.entries(parts)
    .flatMap(([title, body]) => (body ? [`# ${title}\n${body.trim()}`] : []))
    .join('\n\n');
}

function bullets(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join('\n');
}

export function describeAnswers(questions: Question[], answers: string[]): string {
  return questions
    .map(({ text }, index) => `Question: ${text}\nAnswer: ${answers[index] || '(none given)'}`)
    .join('\n\n');
}

async function projectInstructions(run: TaskRun, record: TaskRecord): Promise<string | null> {
  const path = 'AGENTS.md';
  try {
    // It could be a link to a secret, so it passes the gate like any other read.
    if ((await judgeEffects(run, record, [{ kind: 'read', path }])).verdict !== 'allow') return null;
    return asData(await onceMoreIfWorkerDies(() => runInWorker(run, record, 'read_file', { path })));
  } catch {
    return null;
  }
}

/** What the user has said since the request, for the roles that were not there. */
async function userRemarks({ store, ref }: TaskRun): Promise<string> {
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

async function commonSections(
  run: TaskRun,
  record: TaskRecord,
  summarising = onceMoreIfWorkerDies(() => runInWorker(run, record, 'get_project_summary', {})),
): Promise<Record<string, string | null | undefined>> {
  const [summary, instructions] = await Promise.all([summarising, projectInstructions(run, record)]);
  return {
    Project: asData(summary),
    "The project's instructions, from AGENTS.md": instructions,
    Request: record.row.goal,
    'Kind of task': modeGuidance[record.row.mode],
  };
}

function describeRanked({ path, ranges, reason }: RankedFile): string {
  const lines = ranges.map(({ line, endLine }) => `${line}-${endLine}`).join(', ');
  return `${path}${lines && ` (lines ${lines})`}: ${reason}`;
}

/** Only a head start, so a task goes on without it. */
async function orientingSections(run: TaskRun, { row }: TaskRecord): Promise<Record<string, string>> {
  try {
    const searcher = { services: run, caller: run.caller, projectId: row.projectId };
    const scope = await taskScope(run, run.caller, row, 'task');
    // Reasons quote single words of the request, in which no mask would know a secret again.
    const request = run.ledger.redactor.redact(row.goal);
    const { files, map } = await unlessStopped(run, orient(searcher, scope, request));
    return {
      'Map of the project: folders, how many files lie below each, and its largest source files': map && asData(map),
      'Files that may matter, best first': files.length > 0 ? asData(bullets(files.map(describeRanked))) : '',
    };
  } catch {
    // A briefing is written once, so a pause must not leave it short.
    run.signal.throwIfAborted();
    return {};
  }
}

/** For the roles that have to find their own way. */
async function exploringSections(run: TaskRun, record: TaskRecord): Promise<Record<string, string | null | undefined>> {
  const [{ Project, ...rest }, orienting] = await Promise.all([
    commonSections(run, record),
    orientingSections(run, record),
  ]);
  return { Project, ...orienting, ...rest };
}

async function contributed(run: TaskRun, record: TaskRecord, role: AgentRole): Promise<Record<string, string>> {
  return Object.fromEntries((await gatherContributions(run, record, role)).map(({ title, text }) => [title, text]));
}

export async function analystBriefing(run: TaskRun, record: TaskRecord): Promise<string> {
  return sections({ ...(await exploringSections(run, record)), ...(await contributed(run, record, 'analyst')) });
}

export async function plannerBriefing(run: TaskRun, record: TaskRecord): Promise<string> {
  const fromHead =
    'The work will start from the last commit. The uncommitted changes that you can see will not be there.';
  return sections({
    ...(await exploringSections(run, record)),
    Checks: describeChecks(record),
    ...(await contributed(run, record, 'planner')),
    'Starting point': record.row.options.base === 'head' ? fromHead : null,
  });
}

const workplaces = {
  worktree:
    'In a git worktree, a separate copy of the project that has its dependencies but not its other ignored files. ' +
    "The user's own files change only when they accept your diff.",
  inPlace:
    "In the user's own folder, which may hold their uncommitted work. They may edit while you do, so read a file " +
    'again if an edit does not match. Never undo a change that is not yours.',
};

export async function coderBriefing(run: TaskRun, record: TaskRecord): Promise<string> {
  const { files = [], commands = [], forbiddenFiles = [], forbiddenCommands = [] } = record.plan?.grant ?? {};
  return sections({
    ...(await commonSections(run, record, Promise.resolve(describeToolchain(record)))),
    ...(await contributed(run, record, 'coder')),
    'Where you work': record.row.options.inPlace ? workplaces.inPlace : workplaces.worktree,
    'What the user added': await userRemarks(run),
    'The approved plan': JSON.stringify(record.plan?.content, null, 1),
    'Files that the plan lets you write': bullets(files) || 'None.',
    'Commands that the plan lets you run': bullets(commands),
    'Files and commands that the user has forbidden': bullets([...forbiddenFiles, ...forbiddenCommands]),
    Checks: describeChecks(record),
  });
}

export async function reviewerBriefing(run: TaskRun, record: TaskRecord): Promise<string> {
  const { row, plan, patch, checks } = record;
  const { assumptions = [], nonGoals = [], risks = [] } = plan?.content ?? {};
  const scope = await shownScope(run, record);
  const diff = patch && (await run.exec.call('describePatch', { scope, baseTree: patch.baseTree, tree: patch.tree }));
  const results = checks
    .filter(({ stale }) => !stale)
    .map(({ command, passed, runId }) => `${command}: ${passed ? 'passed' : 'FAILED'} (output id "${runId}")`);
  return sections({
    "The project's instructions, from AGENTS.md": await projectInstructions(run, record),
    Request: row.goal,
    'What the user added': await userRemarks(run),
    "The plan's goal": plan?.content.goal,
    'Assumptions, limits and risks that the user has accepted': bullets([...assumptions, ...nonGoals, ...risks]),
    "The coder's own account, which may be wrong": row.summary && asData(row.summary),
    ...(await contributed(run, record, 'reviewer')),
    'Checks on this change': bullets(results) || 'None have run.',
    'The change': diff && asData(diff),
  });
}
