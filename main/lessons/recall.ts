import { pathPatterns } from '@shared/domain/path-rules';
import { shownPaths } from '@shared/domain/shown-paths';
import type { TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import type { TaskChange } from '../tasks/task-change';
import { type Report, showsAgain } from './failure';
import { isRetired } from './lessons';
import type { LessonRow, RecallRow } from './tables';

/** At one time. More would crowd a small model's window with what is only perhaps of use. */
export const MAX_RECALLED = 3;

export type IsShown = (path: string) => boolean;

export async function shownIn(run: TaskRun, { project }: TaskRecord): Promise<IsShown> {
  return shownPaths(pathPatterns(project.access, await run.policies.resolve(run.caller)));
}

/** A lesson about a file that tasks may no longer read could quote it. */
export function isRecallable(lesson: LessonRow, isShown: IsShown): boolean {
  return !isRetired(lesson) && lesson.files.every((file) => isShown(file));
}

export function describeLessons(lessons: LessonRow[]): string {
  const described = lessons.map(({ command, situation, advice, files }) =>
    [
      command ? `When "${command}" failed with:\n${situation}` : `When: ${situation}`,
      `${command ? 'What fixed it' : 'Advice'}: ${advice}`,
      ...(files.length > 0 ? [`Files changed: ${files.join(', ')}`] : []),
    ].join('\n'),
  );
  return described.join('\n\n');
}

/** Each lesson counts once for a task and an occasion, however often a step is repeated. */
export async function recordRecalls(task: TaskChange, ids: string[], occasion: RecallRow['occasion']): Promise<void> {
  const { lessons, lessonRecalls } = task.tables;
  const { id: taskId, patchVersion } = task.row;
  let count = 0;
  for (const lessonId of ids) {
    const lesson = await lessons.first({ id: lessonId });
    if (!lesson || (await lessonRecalls.first({ taskId, lessonId, occasion }))) continue;
    await lessonRecalls.insert({ taskId, lessonId, occasion, patchVersion, outcome: null });
    await lessons.update({ id: lessonId }, { recalled: lesson.recalled + 1 });
    count++;
  }
  if (count > 0) task.emit({ type: 'lessons-recalled', count });
}

/** The first checks on work that was done with a lesson at hand are its verdict. */
export async function judgeRecalls(task: TaskChange, reports: Report[], passing: string[]): Promise<void> {
  const { lessons, lessonRecalls } = task.tables;
  const { id: taskId, patchVersion, options } = task.row;
  for (const { lessonId, occasion, ...recall } of await lessonRecalls.find({ taskId })) {
    const lesson = await lessons.first({ id: lessonId });
    if (!lesson || recall.outcome !== null || recall.patchVersion === patchVersion) continue;
    const allPass = passing.length > 0 && passing.length === options.checks.length;
    const isGone = lesson.command === null ? allPass : passing.includes(lesson.command);
    const outcome = showsAgain(lesson, reports) ? 'missed' : isGone ? 'helped' : 'unknown';
    await lessonRecalls.update({ taskId, lessonId, occasion }, { outcome });
    if (outcome !== 'unknown') await lessons.update({ id: lessonId }, { [outcome]: lesson[outcome] + 1 });
  }
}
