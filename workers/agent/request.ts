import type { Message } from '@shared/domain/conversation';
import type { AgentRole } from '@shared/domain/vocabulary';
import type { ToolOffer } from '@shared/tools';
import type { RequestShape } from '@shared/workers/agent';
import { fitConversation } from './context-window';
import type { ChatRequest } from './providers/provider';
import { systemPrompt } from './roles';

const afterCutReply: Message = {
  kind: 'user',
  text: 'Your last reply reached the output limit and was discarded. Be briefer, and split a large edit into small ones.',
};

/** Pure, so that a request can be shown later without having been kept. */
export function buildRequest(
  role: AgentRole,
  tools: ToolOffer[],
  conversation: readonly Message[],
  shape: RequestShape,
): ChatRequest {
  return {
    system: systemPrompt(role),
    messages: [...fitConversation(conversation, shape.budget), ...(shape.afterCutReply ? [afterCutReply] : [])],
    tools: tools.filter(({ name }) => shape.tools.includes(name)),
  };
}
