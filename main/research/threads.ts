import type { Message } from '@shared/domain/conversation';
import { ForgeError } from '@shared/errors';
import type { ToolCallRow } from '../store/rows';
import type { Tables } from '../store/store';

/** Replies with calls. Enough to follow a flow through a dozen files, and an eighth of a task's default allowance. */
export const MAX_RESEARCH_ROUNDS = 12;
/** A model that has ignored two requests for its summary will ignore a third. */
const GRACE_ROUNDS = 2;

/** 0 for the conversation of a task's own role. */
export function depthOf(thread: string): number {
  return Number(/^research-(\d+)-/.exec(thread)?.[1] ?? 0);
}

/** The call alone determines it, so the same call always finds the same conversation. */
export function threadOf({ thread, id }: ToolCallRow): string {
  return `research-${depthOf(thread) + 1}-${id}`;
}

export async function readThread({ messages }: Tables, taskId: string, thread: string): Promise<Message[]> {
  return (await messages.find({ taskId, thread }, { order: { position: 'ASC' } })).map(({ content }) => content);
}

function countRounds(conversation: Message[]): number {
  return conversation.filter((message) => message.kind === 'assistant' && message.calls.length > 0).length;
}

export function hasOverrun(conversation: Message[]): boolean {
  return countRounds(conversation) > MAX_RESEARCH_ROUNDS + GRACE_ROUNDS;
}

/** Refuses the calls of a researcher whose rounds are used up. `endsTurn` in the error's context says to stop it. */
export async function requireRoundsLeft(tables: Tables, { taskId, thread }: ToolCallRow): Promise<void> {
  // Every round has a call, and counting those spares reading the conversation.
  if ((await tables.toolCalls.count({ taskId, thread })) <= MAX_RESEARCH_ROUNDS) return;
  const conversation = await readThread(tables, taskId, thread);
  if (countRounds(conversation) <= MAX_RESEARCH_ROUNDS) return;
  throw new ForgeError('TOOL_NOT_ALLOWED', `A researcher has ${MAX_RESEARCH_ROUNDS} rounds, and they are used up.`, {
    detail: 'Call no more tools. Reply with your summary now, and say what is still open.',
    context: { endsTurn: hasOverrun(conversation) },
  });
}
