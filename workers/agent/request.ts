import type { Message } from '@shared/domain/conversation';
import type { AgentRole } from '@shared/domain/vocabulary';
import type { ToolOffer } from '@shared/tools';
import type { RequestShape } from '@shared/workers/agent';
import { compactTools, fullTools } from './compact';
import { estimateTokens, fitConversation } from './context-window';
import type { ChatRequest } from './providers/provider';
import { systemPrompt } from './roles';

/** Kept free for the reply, unless the profile sets a limit: a quarter of the window, up to this. */
const MAX_REPLY_TOKENS = 16_000;
/** Where the full prompt and tools would take more of the window than this, the compact ones are sent. */
const MAX_FIXED_SHARE = 0.4;

const afterCutReply: Message = {
  kind: 'user',
  text: 'Your last reply reached the output limit and was discarded. Be briefer, and split a large edit into small ones.',
};

const afterBadCall: Message = {
  kind: 'user',
  text: 'Your last reply held a tool call that could not be read, and was discarded. Make one real call, to a tool that you are offered.',
};

/** What a request holds besides the conversation. */
export function fixedPart(role: AgentRole, tools: ToolOffer[], compact: boolean): Omit<ChatRequest, 'messages'> {
  return { system: systemPrompt(role, compact), tools: compact ? compactTools(tools) : fullTools(tools) };
}

function fixedTokens(role: AgentRole, tools: ToolOffer[], compact: boolean): number {
  return estimateTokens(fixedPart(role, tools, compact));
}

export function replyTokens(window: number, maxOutputTokens?: number): number {
  return Math.floor(maxOutputTokens ? Math.min(window / 2, maxOutputTokens) : Math.min(window / 4, MAX_REPLY_TOKENS));
}

interface Circumstances extends Omit<RequestShape, 'budget' | 'tools'> {
  maxOutputTokens?: number;
  /** The server's count of tokens for each that we estimate. */
  density?: number;
}

/** Shares a window out between the prompt and the tools, the reply, and the conversation. */
export function shapeFor(
  role: AgentRole,
  tools: ToolOffer[],
  { maxOutputTokens, density = 1, ...given }: Circumstances,
): RequestShape {
  const { window } = given;
  const compact = given.compact || fixedTokens(role, tools, false) > window * MAX_FIXED_SHARE;
  const room = Math.floor((window - replyTokens(window, maxOutputTokens)) / density);
  const names = fixedPart(role, tools, compact).tools.map(({ name }) => name);
  return { ...given, compact, budget: room - fixedTokens(role, tools, compact), tools: names };
}

/** Pure, so that a request can be shown later without having been kept. */
export function buildRequest(
  role: AgentRole,
  tools: ToolOffer[],
  conversation: readonly Message[],
  shape: RequestShape,
): ChatRequest {
  const offered = tools.filter(({ name }) => shape.tools.includes(name));
  const notes = [...(shape.afterCutReply ? [afterCutReply] : []), ...(shape.afterBadCall ? [afterBadCall] : [])];
  return {
    ...fixedPart(role, offered, shape.compact),
    messages: [...fitConversation(conversation, shape.budget), ...notes],
  };
}
