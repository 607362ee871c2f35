import type { ElicitationPropertySchema, ElicitationSchema } from '@agentclientprotocol/sdk';
import { findMentions } from '@shared/domain/mentions';
import type { Question } from '@shared/domain/plan';
import type { Task, WaitingFor } from '@shared/domain/task';
import { toErrorData } from '@shared/errors';
import { describeQuestion } from '../views/task';
import type { Conversation } from './conversation';
import { toolCallId } from './tool-calls';

export type Asking = Extract<WaitingFor, { kind: 'answers' }>;

function fieldFor({ text: title, kind, options = [] }: Question): ElicitationPropertySchema {
  if (kind === 'confirm') return { type: 'string', title, enum: ['yes', 'no'] };
  if (kind === 'file') return { type: 'string', title, description: 'A path in the project' };
  if (options.length === 0) return { type: 'string', title };
  if (kind === 'multiple') return { type: 'array', title, minItems: 1, items: { type: 'string', enum: options } };
  return { type: 'string', title, ...(kind === 'single' ? { enum: options } : { description: options.join(', ') }) };
}

/** Null if the form is put away, so that the user can answer in their own words. */
export async function askInForm(
  conversation: Conversation,
  task: Task,
  { questions }: Asking,
  signal: AbortSignal,
): Promise<Task | null> {
  const properties = Object.fromEntries(questions.map((question, index) => [`answer${index + 1}`, fieldFor(question)]));
  const names = Object.keys(properties);
  const schema: ElicitationSchema = { type: 'object', properties, required: names };
  for (let message = 'The task needs your answers. Decline to reply in your own words.'; ;) {
    const response = await conversation.editor.askForm(message, schema, signal);
    if (response?.action !== 'accept') return null;
    const content = (response.content ?? {}) as Record<string, unknown>;
    const answers = names.map((name) => [content[name] ?? []].flat().join(', '));
    try {
      return await (await conversation.broker()).call('tasks.answer', { taskId: task.id, answers });
    } catch (error) {
      const { message: cause, context } = toErrorData(error);
      if (typeof context.question !== 'number') throw error;
      message = cause;
    }
  }
}

function answersSoFar(conversation: Conversation, task: Task, { callId, questions }: Asking): string[] {
  const id = toolCallId(task, callId);
  if (conversation.answering?.id !== id) conversation.answering = { id, answers: questions.map(() => '') };
  return conversation.answering.answers;
}

export function askInChat(conversation: Conversation, task: Task, asking: Asking): void {
  const { editor } = conversation;
  const { questions } = asking;
  const index = answersSoFar(conversation, task, asking).indexOf('');
  const question = questions[index];
  if (questions.length === 1 || !question) return editor.say('Reply with your answer.');
  editor.say(`Reply with your answer to question ${index + 1} of ${questions.length}.`);
  if (index > 0) editor.show(describeQuestion(question));
}

/** Takes a prompt as the answer to the first open question. Returns the task once all are answered, and else null. */
export async function takeAnswer(
  conversation: Conversation,
  task: Task,
  asking: Asking,
  text: string,
): Promise<Task | null> {
  const answers = answersSoFar(conversation, task, asking);
  const index = answers.indexOf('');
  const picked = asking.questions[index]?.kind === 'file' ? findMentions(text)[0]?.readings[0] : undefined;
  answers[index] = picked && 'path' in picked ? picked.path : text;
  if (!answers.includes('')) {
    try {
      return await conversation.sendOwnWords((broker) => broker.call('tasks.answer', { taskId: task.id, answers }));
    } catch (error) {
      const { message, context } = toErrorData(error);
      answers[typeof context.question === 'number' ? context.question - 1 : index] = '';
      if (typeof context.question !== 'number') throw error;
      conversation.editor.show(message);
    }
  }
  askInChat(conversation, task, asking);
  return null;
}
