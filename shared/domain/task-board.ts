// How the board and the command line search, filter and sum up tasks. No schema is imported, so that both can load it.
import { waitsForUser } from './approvals';
import type { Task } from './task';
import { isEnded, isRunning } from './task-status';
import type { TaskMode } from './vocabulary';

/** A request can be a pasted log, whose start says what it is about. */
const MAX_GOAL_SEARCHED = 2000;
const MAX_PATHS_SEARCHED = 100;

/** A task that only runs the checks completes even where they fail. */
export function hasFailed({ status, checksOnly, verdict }: Task): boolean {
  return status === 'failed' || (status === 'completed' && checksOnly && verdict === 'failed');
}

/** A failed task that can be resumed also waits. */
export const standings = {
  waiting: waitsForUser,
  running: ({ status }) => isRunning(status),
  failed: hasFailed,
  paused: ({ status }) => status === 'paused',
  done: (task) => isEnded(task.status) && !hasFailed(task),
} satisfies Record<string, (task: Task) => boolean>;
export type Standing = keyof typeof standings;
export const standingNames = Object.keys(standings) as Standing[];

export function diffSize({ changes }: Pick<Task, 'changes'>): { files: number; additions: number; deletions: number } {
  return {
    files: changes.length,
    additions: changes.reduce((sum, { additions }) => sum + additions, 0),
    deletions: changes.reduce((sum, { deletions }) => sum + deletions, 0),
  };
}

/** From its start until `now` while it runs, and otherwise until it last moved. */
export function elapsedMs({ status, createdAt, updatedAt }: Task, now: number): number {
  return Math.max((isRunning(status) ? now : Date.parse(updatedAt)) - Date.parse(createdAt), 0);
}

/** As on a stopwatch: `0:42`, `12:05`, `3:00:09`. */
export function formatElapsed(durationMs: number): string {
  const seconds = Math.floor(durationMs / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (value: number): string => String(value).padStart(2, '0');
  return `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

/** The step of the approved plan that the task is at, or last was at. Null before it has begun one. */
export function currentStep({ steps, status }: Task): { step: number; of: number; title: string } | null {
  const begun = steps.find(({ state }) => state === 'running') ?? steps.findLast(({ state }) => state !== 'pending');
  const at = begun ?? (status === 'executing' ? steps[0] : undefined);
  return at ? { step: at.step, of: steps.length, title: at.title } : null;
}

/** Only runs on the present files count. Null for a task without checks. */
export function checkTally({ checks, checkCommands }: Task): { passed: number; of: number } | null {
  if (checkCommands.length === 0) return null;
  return { passed: checks.filter(({ passed, stale }) => passed && !stale).length, of: checkCommands.length };
}

/** Without letter case, accents and full-width forms. */
function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
}

function wordsOf(query: string): string[] {
  return fold(query).split(/\s+/).filter(Boolean);
}

/** Each word may stand anywhere, also inside a longer one, as a part of a path or of a Chinese sentence does. */
export function matchesWords(query: string, ...texts: string[]): boolean {
  const text = fold(texts.join('\n'));
  return wordsOf(query).every((word) => text.includes(word));
}

const searchedTexts = new WeakMap<Task, string>();

function searchedText(task: Task): string {
  const known = searchedTexts.get(task);
  if (known !== undefined) return known;
  const paths = task.changes.slice(0, MAX_PATHS_SEARCHED).map(({ path }) => path);
  const folder = task.projectPath.split(/[/\\]/).at(-1);
  const text = fold([task.title, task.goal.slice(0, MAX_GOAL_SEARCHED), folder, ...paths].join('\n'));
  searchedTexts.set(task, text);
  return text;
}

export interface TaskFilter {
  text?: string;
  standing?: Standing;
  projectId?: string;
  mode?: TaskMode;
}

/** Shorter starts of an id would match by chance. */
const MIN_ID_START = 4;

export function filterTasks(tasks: Task[], { text = '', standing, projectId, mode }: TaskFilter): Task[] {
  const words = wordsOf(text);
  const has = (task: Task, word: string): boolean =>
    searchedText(task).includes(word) || (word.length >= MIN_ID_START && task.id.startsWith(word));
  return tasks.filter(
    (task) =>
      (!projectId || task.projectId === projectId) &&
      (!mode || task.mode === mode) &&
      (!standing || standings[standing](task)) &&
      words.every((word) => has(task, word)),
  );
}

const measures = {
  newest: ({ createdAt }) => Date.parse(createdAt),
  updated: ({ updatedAt }) => Date.parse(updatedAt),
  elapsed: (task) => elapsedMs(task, Date.now()),
  cost: ({ usage }) => usage.costUsd,
  size: (task) => task.changes.reduce((sum, { additions, deletions }) => sum + additions + deletions, 0),
} satisfies Record<string, (task: Task) => number>;
export type TaskOrder = keyof typeof measures;
export const taskOrders = Object.keys(measures) as TaskOrder[];

/** The largest or latest first. Equals keep their order. */
export function sortTasks(tasks: Task[], order: TaskOrder): Task[] {
  return tasks
    .map((task) => ({ task, measure: measures[order](task) }))
    .sort((one, other) => other.measure - one.measure)
    .map(({ task }) => task);
}
