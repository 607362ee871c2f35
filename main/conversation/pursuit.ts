// Work that goes on until the checks pass and the reviewer finds each acceptance criterion met.
import { MAX_CRITERIA, MAX_CRITERION_LENGTH } from '@shared/domain/attachment-rules';
import { asData } from '@shared/domain/conversation';
import { modeEdits, type TaskMode } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import { bullets } from '../context/parts';
import { renewedAllowance } from '../tasks/limits';
import type { TaskRecord } from '../tasks/record';
import type { TaskChange } from '../tasks/task-change';
import type { Pursuit } from './options';

/** The limits on time, tokens and cost usually come first. This one holds where they are set high. */
const MAX_ATTEMPTS = 10;

export function beginPursuit(mode: TaskMode, since: number): Pursuit {
  if (modeEdits(mode) || mode === 'plan') return { since, attempts: 0, patchVersion: null };
  throw new ForgeError('INVALID_INPUT', `A task in mode ${mode} changes nothing, so it cannot work towards criteria.`, {
    detail: 'Start a task that edits.',
  });
}

/** Where none are given, the request itself must hold. */
export function criteriaOf(text: string, given: string[] = []): string[] {
  if (given.some((criterion) => criterion.trim())) return given;
  return [text.length <= MAX_CRITERION_LENGTH ? text : 'All that the user has asked for is done.'];
}

export function describeCriteria(criteria: string[]): string {
  return `Each of these must hold when you are done:\n${bullets(criteria)}`;
}

/** For a message. Earlier criteria keep their numbers. */
export async function pursue(task: TaskChange, criteria: string[], since: number): Promise<void> {
  const { row, tables, redactor } = task;
  const added = criteria.map((text) => redactor.redact(text).replace(/\s+/g, ' ').trim()).filter(Boolean);
  const all = [...new Set([...(row.options.criteria ?? []), ...added])];
  if (all.length > MAX_CRITERIA) {
    const detail = 'Join some, or start a new task.';
    throw new ForgeError('INVALID_INPUT', `A task takes at most ${MAX_CRITERIA} acceptance criteria.`, { detail });
  }
  Object.assign(row.options, { criteria: all, pursuit: beginPursuit(row.mode, since) });
  row.inbox.push(describeCriteria(all));
  // The present review has not judged them.
  await tables.patches.update({ taskId: row.id, version: row.patchVersion }, { review: null });
}

function findUnmet({ row, patch, checks }: TaskRecord): string[] {
  const failing = checks.filter(({ passed, stale }) => !passed && !stale).map(({ command }) => `"${command}" fails.`);
  const criteria = (row.options.criteria ?? []).flatMap((criterion, index) => {
    const opinion = patch?.review?.criteria?.find(({ number }) => number === index + 1);
    if (opinion?.met === 'yes') return [];
    const verdict = opinion ? { no: 'Not met', unsure: 'Not shown to be met' }[opinion.met] : 'Not judged';
    return `${verdict}: ${criterion}${opinion?.note ? ` (${opinion.note})` : ''}`;
  });
  return [...failing, ...criteria];
}

/** After a review. `retry` leaves the task with the coder. A task that was not asked to pursue anything is `met`. */
export async function judgePursuit(task: TaskChange, record: TaskRecord): Promise<'met' | 'retry' | 'unmet'> {
  const { row } = task;
  const { pursuit } = row.options;
  if (!pursuit) return 'met';
  const unmet = findUnmet(record);
  if (unmet.length === 0) {
    pursuit.wasMet = true;
    return 'met';
  }
  if (pursuit.wasMet) {
    task.emit({ type: 'notice', notice: 'goalUnmet', message: bullets(unmet) });
    return 'unmet';
  }
  const gaveUp = pursuit.patchVersion === row.patchVersion;
  if (gaveUp || pursuit.attempts >= MAX_ATTEMPTS) {
    const cause = gaveUp ? 'The model found nothing more to change.' : `It has gone back ${MAX_ATTEMPTS} times.`;
    task.emit({ type: 'notice', notice: 'goalUnmet', message: `${cause}\n${bullets(unmet)}` });
    Object.assign(pursuit, { attempts: 0, patchVersion: null });
    return 'unmet';
  }
  Object.assign(pursuit, { attempts: pursuit.attempts + 1, patchVersion: row.patchVersion });
  task.emit({ type: 'notice', notice: 'goalPursued', message: bullets(unmet) });
  const order =
    'The acceptance criteria are not met yet. Go on until they are, and add a test where the code does not show one. ' +
    'If one cannot be met, change nothing and say why.';
  await task.appendMessage(row.coderThread, { kind: 'user', text: `${order}\n${asData(bullets(unmet))}` });
  Object.assign(row.counters, renewedAllowance, { repairs: 0 });
  task.moveTo('executing');
  return 'retry';
}
