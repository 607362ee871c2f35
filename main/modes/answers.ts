import { stat } from 'node:fs/promises';
import { pathPatterns } from '@shared/domain/path-rules';
import type { Question } from '@shared/domain/plan';
import { builtInPolicy } from '@shared/domain/policy';
import { pickedOptions, readConfirmation } from '@shared/domain/questions';
import { shownPaths } from '@shared/domain/shown-paths';
import { ForgeError, toErrorData } from '@shared/errors';
import { resolveWorkspacePath } from '@shared/node/workspace-path';
import { workspaceRoot } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';

function unfit({ text }: Question, cause: string, detail: string): ForgeError {
  return new ForgeError('INVALID_INPUT', `The answer to "${text}" ${cause}.`, {
    detail: `${detail} To say something else, send a message.`,
    recoverable: true,
  });
}

/** The user's own words are always an answer, because the model may have missed the right option. */
function readChoice({ options = [] }: Question, answer: string): string {
  const picked = pickedOptions(answer, options);
  return !picked || options.includes(answer) || picked.includes(undefined) ? answer : picked.join('; ');
}

function checkConfirmation(question: Question, answer: string): string {
  const confirmation = readConfirmation(answer);
  if (!confirmation) throw unfit(question, 'must begin with yes or no', 'A note may follow.');
  return `${confirmation.isAccepted ? 'Yes' : 'No'}. ${confirmation.note}`.trim();
}

async function checkFile(question: Question, answer: string, record: TaskRecord): Promise<string> {
  const detail = 'Give a path from the root of the project.';
  if (!answer) throw unfit(question, 'is empty', detail);
  const { project } = record;
  const { relative } = await resolveWorkspacePath(project.path, answer);
  if (!shownPaths(pathPatterns(project.access, builtInPolicy))(relative)) {
    throw new ForgeError('SENSITIVE_FILE_ACCESS_DENIED', `"${relative}" may hold secrets, or is hidden from tasks.`, {
      detail: 'Name another file, or describe this one in a message.',
    });
  }
  const { absolute } = await resolveWorkspacePath(workspaceRoot(record), relative);
  if (await stat(absolute).catch(() => null)) return relative;
  throw unfit(question, `is "${relative}", which is not among the task's files`, detail);
}

async function checkAnswer(question: Question, answer: string, record: TaskRecord): Promise<string> {
  if (question.kind === 'file') return checkFile(question, answer, record);
  return question.kind === 'confirm' ? checkConfirmation(question, answer) : readChoice(question, answer);
}

/** The answers as the model gets them. One that does not fit is refused, with its number as `context.question`. */
export async function checkAnswers(record: TaskRecord, questions: Question[], answers: string[]): Promise<string[]> {
  const checked: string[] = [];
  try {
    for (const question of questions) checked.push(await checkAnswer(question, answers[checked.length] ?? '', record));
  } catch (error) {
    throw ForgeError.from({ ...toErrorData(error), context: { question: checked.length + 1 } });
  }
  return checked;
}
