import type { Message } from '@shared/domain/conversation';
import { layOut } from './context/layout';
import { findLive } from './context/live';

export { clearedOutput } from './context/history';
export { estimateTokens } from './context/tokens';

/** What is sent of a stored conversation in `budget` tokens. It depends on nothing but its arguments. */
export function fitConversation(conversation: readonly Message[], budget: number): Message[] {
  return layOut(conversation, budget).messages;
}

/** The most tokens that the user allows a request and its reply together. It counts as the model's window. */
export function capOf(conversation: readonly Message[]): number {
  return findLive(conversation).choices.cap ?? Infinity;
}
