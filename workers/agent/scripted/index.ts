import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentRole } from '@shared/domain/vocabulary';
import { fitConversation } from '../context-window';
import type { Model } from '../model';
import { scriptedReply } from './script';

/** Slow enough to be seen arriving, and the whole demo's text still takes under four seconds. */
const MS_PER_WORD = 20;

/** The demo's model. It uses no tokens, and says so in its usage. */
export function scriptedModel(role: AgentRole): Model {
  return async (conversation, { onDelta }) => {
    const reply = scriptedReply(role, fitConversation(conversation, Infinity));
    for (const word of reply.text.split(/(?<=\s)/)) {
      onDelta('text', word);
      await sleep(MS_PER_WORD);
    }
    return { reply, usage: { inputTokens: 0, outputTokens: 0 } };
  };
}
