import type { Command } from 'commander';
import { readAllLessons } from '@shared/api/all-lessons';
import { clipEnd } from '@shared/domain/clip';
import type { Lesson } from '@shared/domain/lesson';
import { UsageError } from '../exit-codes';
import { findProject } from '../find-project';
import { action, type Invocation } from '../invocation';
import { bold, count, dim, green, indent, lines, oneLine, paragraphs, yellow } from '../terminal/text';
import { describeSteps, shortId } from '../views/next-steps';

/** About a terminal's line. `lessons show` has the whole text. */
const MAX_LINE_LENGTH = 100;
const ID_HELP = "the lesson's id, or any unique start of it";

const sources = { learned: 'learned', edited: 'learned, then edited', user: 'written by hand' };

function describeRecord({ source, seen, recalled, helped, missed }: Lesson): string {
  const record = recalled > 0 ? `recalled ${count(recalled, 'time')}, helped ${helped}, missed ${missed}` : '';
  return [sources[source], seen > 1 && `met ${seen} times`, record || 'not recalled yet'].filter(Boolean).join(' · ');
}

function describeLesson(lesson: Lesson, fit: (text: string) => string = (text) => text): string {
  const { situation, advice, files, command, retired } = lesson;
  const field = (name: string, text: string): string => `  ${dim(name.padEnd(6))}${indent(fit(text), 8).trimStart()}`;
  return lines(
    `${bold(shortId(lesson))}  ${dim(describeRecord(lesson))}`,
    retired && yellow('  It kept missing, so it is not recalled until its advice changes.'),
    command !== null && field('Check', command),
    field('When', situation),
    field('Do', advice),
    files.length > 0 && field('Files', files.map(oneLine).join(', ')),
  );
}

async function list(invocation: Invocation): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const lessons = await readAllLessons(broker, projectId);
  const inOneLine = (text: string): string => clipEnd(text.replace(/\s+/g, ' '), MAX_LINE_LENGTH);
  invocation.report(
    { lessons },
    () =>
      paragraphs(...lessons.map((lesson) => describeLesson(lesson, inOneLine))) ||
      paragraphs(
        'This project has no lessons yet. One is kept whenever a task fixes a failing check.',
        describeSteps([['lessons add --when TEXT --do TEXT', 'write one yourself']]),
      ),
  );
}

async function show(invocation: Invocation, lessonId: string): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const lesson = await broker.call('lessons.get', { projectId, lessonId });
  invocation.report(lesson, () => describeLesson(lesson));
}

async function add(invocation: Invocation, options: { when: string; do: string }): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const lesson = await broker.call('lessons.add', { projectId, situation: options.when, advice: options.do });
  invocation.report(lesson, () => describeLesson(lesson));
}

async function edit(invocation: Invocation, lessonId: string, options: { when?: string; do?: string }): Promise<void> {
  if (options.when === undefined && options.do === undefined)
    throw new UsageError('Nothing to change was given.', 'Give --when, --do or both.');
  const { broker, projectId } = await findProject(invocation);
  const lesson = await broker.call('lessons.edit', {
    projectId,
    lessonId,
    situation: options.when,
    advice: options.do,
  });
  invocation.report(lesson, () => describeLesson(lesson));
}

async function remove(invocation: Invocation, lessonId: string): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const lesson = await broker.call('lessons.delete', { projectId, lessonId });
  invocation.report(lesson, () => lines(`${green('✓')} Deleted:`, describeLesson(lesson)));
}

export function addLessonCommands(program: Command): void {
  const [whenHelp, doHelp] = ['when it applies, in words that a request would use', 'what to do then'];
  const lessons = program.command('lessons').description("read and change what this project's tasks have learned");
  lessons.command('list', { isDefault: true }).description('list them, the newest first').action(action(list));
  lessons.command('show').description('show one in full').argument('<id>', ID_HELP).action(action(show));
  lessons
    .command('add')
    .description('write one yourself')
    .requiredOption('--when <text>', whenHelp)
    .requiredOption('--do <text>', doHelp)
    .action(action(add));
  lessons
    .command('edit')
    .description('reword one')
    .argument('<id>', ID_HELP)
    .option('--when <text>', whenHelp)
    .option('--do <text>', doHelp)
    .action(action(edit));
  lessons.command('delete').description('delete one').argument('<id>', ID_HELP).action(action(remove));
}
