import { holdsAtGate } from '@shared/domain/checks';
import type { Question } from '@shared/domain/plan';
import { readConfirmation } from '@shared/domain/questions';
import type { Task } from '@shared/domain/task';
import { toErrorData } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { print } from '../terminal/output';
import { askChoice, askLine } from '../terminal/prompt';
import { dim, paragraphs, yellow } from '../terminal/text';
import { colourPatch } from '../views/changes';
import { withWaysOut } from '../views/next-steps';
import { describeQuestion, describeResult, describeWait } from '../views/task';
import { askAboutCall, askAboutPlan, type Decision } from './ask-approval';
import { answerQuestions, asSeen } from './decisions';
import { describeFailedChecks } from './failed-checks';
import { patchText } from './patch';

/** A longer patch would push the checks off the screen, so it is shown only on request. */
const MAX_UNASKED_PATCH_LINES = 200;

/** The options that an answer such as "1, 3" picks, or else the answer as it is. */
export function resolveOptions(answer: string, options: string[] = []): string {
  const picked = answer.split(/[\s,]+/).map((word) => (/^\d+$/.test(word) ? options[Number(word) - 1] : undefined));
  return picked.every((option) => option !== undefined) ? picked.join(', ') : answer;
}

function promptFor({ kind, options }: Question): string {
  if (kind === 'confirm') return 'Yes or no, and a note if you like';
  if (kind === 'file') return 'A path in the project';
  return options?.length ? `${kind === 'multiple' ? 'Numbers' : 'A number'}, or your own words` : 'Your answer';
}

async function askQuestion(question: Question, signal: AbortSignal): Promise<string | null> {
  print(`\n${describeQuestion(question)}`);
  for (;;) {
    const answer = await askLine(`${promptFor(question)} ${dim('›')}`, { signal });
    if (answer === null || (question.kind === 'confirm' ? readConfirmation(answer) : answer)) return answer;
  }
}

async function askApply(broker: Broker, task: Task, signal: AbortSignal): Decision {
  const taskId = task.id;
  const patch = await patchText(broker, taskId);
  const isShort = patch.split('\n').length <= MAX_UNASKED_PATCH_LINES;
  print(
    `\n${paragraphs(isShort && colourPatch(patch), await describeFailedChecks(broker, task), describeResult(task))}\n`,
  );
  if (holdsAtGate(task)) return null;
  const question = task.verdict === 'failed' ? 'Apply it although the checks fail?' : 'Apply it to your files?';
  for (;;) {
    const choice = await askChoice(question, ['yes', 'no', 'diff', 'revise'], signal);
    if (choice === 'yes') return withWaysOut(task, () => broker.call('tasks.apply', asSeen(task)));
    if (choice === 'diff') print(`\n${colourPatch(patch)}\n`);
    else if (choice === 'revise') {
      const text = await askLine(`What should change? ${dim('›')}`, { signal });
      if (text) return broker.call('tasks.send', { taskId, text });
    } else return null;
  }
}

async function askResume(broker: Broker, task: Task, signal: AbortSignal): Decision {
  print(`\n${await describeWait(broker, task)}\n`);
  const choice = await askChoice('Go on?', ['yes', 'no'], signal);
  return choice === 'yes' ? broker.call('tasks.resume', { taskId: task.id }) : null;
}

export function askInPlace(broker: Broker, task: Task, signal: AbortSignal): Decision {
  const { waitingFor } = task;
  switch (waitingFor?.kind) {
    case 'answers':
      return answerQuestions(broker, task, waitingFor.questions, {
        ask: (question) => askQuestion(question, signal),
        explain: (error) => print(yellow(toErrorData(error).message)),
      });
    case 'plan':
      return askAboutPlan(broker, task, waitingFor.uncommitted, signal);
    case 'tool':
      return askAboutCall(broker, task, waitingFor, signal);
    case 'patch':
      return askApply(broker, task, signal);
    case 'limit':
      return askResume(broker, task, signal);
    case undefined:
      return Promise.resolve(null);
  }
}
