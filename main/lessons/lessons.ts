import { randomUUID } from 'node:crypto';
import { type Lesson, MAX_LESSONS } from '@shared/domain/lesson';
import { ForgeError } from '@shared/errors';
import type { Tables } from '../store/store';
import { signatureOf } from './failure';
import type { LessonRow } from './tables';

/** Fewer could be bad luck. */
const MISSES_TO_RETIRE = 3;

type Wording = Pick<LessonRow, 'situation' | 'advice'>;
type Evidence = Pick<LessonRow, 'files' | 'command' | 'marks' | 'request' | 'taskId'>;

export function isRetired({ helped, missed }: LessonRow): boolean {
  return missed >= MISSES_TO_RETIRE && missed > 2 * helped;
}

/** Above 0.5 for one that has mostly helped. */
export function standingOf({ helped, missed }: LessonRow): number {
  return (helped + 1) / (helped + missed + 2);
}

export function presentLesson(row: LessonRow): Lesson {
  const { projectId, marks, request, ...lesson } = row;
  return { ...lesson, retired: isRetired(row) };
}

/** The newest first. */
export function lessonsOf({ lessons }: Tables, projectId: string): Promise<LessonRow[]> {
  return lessons.find({ projectId }, { order: { createdAt: 'DESC', id: 'ASC' } });
}

export async function findLesson(tables: Tables, projectId: string, prefix: string): Promise<LessonRow> {
  const [lesson, other] = (await lessonsOf(tables, projectId)).filter(({ id }) => id.startsWith(prefix.toLowerCase()));
  if (lesson && !other) return lesson;
  const cause = other ? `Several lessons begin with "${prefix}".` : `This project has no lesson "${prefix}".`;
  throw new ForgeError('INVALID_INPUT', cause, { detail: '"forgepilot lessons" lists them with their ids.' });
}

export async function deleteLesson({ lessons, lessonRecalls }: Tables, id: string): Promise<void> {
  await lessons.delete({ id });
  await lessonRecalls.delete({ lessonId: id });
}

/** What a person wrote or reworded never gives way. Returns whether there is room for one more. */
async function makeRoom(tables: Tables, known: LessonRow[]): Promise<boolean> {
  if (known.length < MAX_LESSONS) return true;
  const [weakest] = known
    .filter(({ source }) => source === 'learned')
    .sort((one, other) => standingOf(one) - standingOf(other) || one.updatedAt.localeCompare(other.updatedAt));
  if (weakest) await deleteLesson(tables, weakest.id);
  return weakest !== undefined;
}

function newLesson(fields: Pick<LessonRow, 'projectId' | 'source' | 'seen'> & Wording & Evidence): LessonRow {
  const now = new Date().toISOString();
  return { id: randomUUID(), ...fields, recalled: 0, helped: 0, missed: 0, createdAt: now, updatedAt: now };
}

async function changeLesson({ lessons }: Tables, lesson: LessonRow, changes: Partial<LessonRow>): Promise<LessonRow> {
  const changed = { ...changes, updatedAt: new Date().toISOString() };
  await lessons.update({ id: lesson.id }, changed);
  return { ...lesson, ...changed };
}

/** A repeat is merged into the lesson that is there. */
export async function keepLearned(tables: Tables, projectId: string, learned: Wording & Evidence): Promise<void> {
  const known = await lessonsOf(tables, projectId);
  const same = known.find((lesson) => signatureOf(lesson) === signatureOf(learned));
  if (same) {
    // Advice that has been helping is worth more than the latest account of following it.
    const keepsAdvice = same.source !== 'learned' || same.helped > same.missed;
    const { request, taskId } = learned;
    const renewed = isRetired(same) ? { ...learned, helped: 0, missed: 0 } : learned;
    await changeLesson(tables, same, { ...(keepsAdvice ? { request, taskId } : renewed), seen: same.seen + 1 });
  } else if (await makeRoom(tables, known)) {
    await tables.lessons.insert(newLesson({ projectId, source: 'learned', seen: 1, ...learned }));
  }
}

function requireWording({ situation, advice }: Wording): Wording {
  const wording = { situation: situation.trim(), advice: advice.trim() };
  if (wording.situation && wording.advice) return wording;
  throw new ForgeError('INVALID_INPUT', 'A lesson must say when it applies and what to do.', {
    detail: 'Give both, or delete the lesson.',
  });
}

export async function addLesson(tables: Tables, projectId: string, given: Wording): Promise<LessonRow> {
  const wording = requireWording(given);
  const known = await lessonsOf(tables, projectId);
  const same = known.find(({ situation, advice }) => situation === wording.situation && advice === wording.advice);
  if (same) return same;
  if (!(await makeRoom(tables, known))) {
    throw new ForgeError('INVALID_INPUT', `A project keeps at most ${MAX_LESSONS} lessons.`, {
      detail: 'Delete one first.',
    });
  }
  const noEvidence = { files: [], command: null, marks: [], request: '', taskId: null };
  const lesson = newLesson({ projectId, source: 'user', seen: 0, ...wording, ...noEvidence });
  await tables.lessons.insert(lesson);
  return lesson;
}

export function editLesson(tables: Tables, lesson: LessonRow, given: Wording): Promise<LessonRow> {
  const wording = requireWording(given);
  return changeLesson(tables, lesson, {
    ...wording,
    source: lesson.source === 'user' ? 'user' : 'edited',
    ...(wording.advice !== lesson.advice && { helped: 0, missed: 0 }),
  });
}
