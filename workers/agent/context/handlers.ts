import type { TextPage } from '@shared/domain/context';
import type { Message, SentRequest } from '@shared/domain/conversation';
import type { Handlers } from '@shared/rpc/peer';
import type { RequestShape } from '@shared/workers/agent';
import type { AgentContextProtocol, HeldConversation } from '@shared/workers/agent-context';
import { buildRequest } from '../request';
import { planFullCompaction } from './compaction';
import { foresee } from './outlook';

/** A panel that stays open then costs only each round's new entries. */
const MAX_HELD_CONVERSATIONS = 8;
/** Both keep a page within about 64 KB. */
const PAGE_CHARACTERS = 20_000;
const PAGE_ITEMS = 100;
/** Of the budget, for all that is never shortened. The rest lets the model go on working. */
const KEPT_SHARE = 0.75;

function pageOf(text: string, offset: number): TextPage {
  const end = offset + PAGE_CHARACTERS;
  return { text: text.slice(offset, end), next: end < text.length ? end : null };
}

export function contextHandlers(): Handlers<AgentContextProtocol> {
  const conversations = new Map<string, Message[]>();
  let rebuilt = { key: '', json: '' };

  function held({ key, entries }: HeldConversation): Message[] | null {
    const messages = conversations.get(key);
    return messages && messages.length >= entries ? messages.slice(0, entries) : null;
  }

  return {
    holdConversation({ key, from, messages }) {
      const conversation = conversations.get(key) ?? [];
      if (from <= conversation.length) conversation.push(...messages.slice(conversation.length - from));
      conversations.delete(key);
      conversations.set(key, conversation);
      for (const old of [...conversations.keys()].slice(0, -MAX_HELD_CONVERSATIONS)) conversations.delete(old);
      return conversation.length;
    },

    listItems({ offset, ...outlook }) {
      const conversation = held(outlook);
      if (!conversation) return null;
      const { window, tokens, listed, layout } = foresee(conversation, outlook);
      const end = offset + PAGE_ITEMS;
      return {
        ...{ window, tokens, choices: layout.live.choices },
        items: listed.slice(offset, end).map(({ item }) => item),
        next: end < listed.length ? end : null,
        compactions: conversation.filter((message) => message.kind === 'user' && message.compaction).length,
      };
    },

    readItem({ id, offset, ...outlook }) {
      const conversation = held(outlook);
      if (!conversation) return null;
      const { listed, layout, budget } = foresee(conversation, outlook);
      const found = listed.find(({ item }) => item.id === id);
      const kept = listed.filter(
        ({ item }) => item.id !== id && (item.pinned || item.fixed) && item.source !== 'history',
      );
      return {
        found: found ? { item: found.item, ...pageOf(found.text(), offset) } : null,
        choices: layout.live.choices,
        roomForPins: Math.floor(kept.reduce((room, { item }) => room - item.tokens, budget * KEPT_SHARE)),
      };
    },

    planFullCompaction(outlook) {
      const conversation = held(outlook);
      return conversation && { plan: planFullCompaction(conversation, foresee(conversation, outlook)) };
    },

    rebuildRequest({ key, role, tools, shape, offset }) {
      const wanted = JSON.stringify([key, shape]);
      if (rebuilt.key !== wanted) {
        const conversation = held({ key, entries: shape.entries });
        if (!conversation) return null;
        const sent: SentRequest = buildRequest(role, tools, conversation, shape as RequestShape);
        rebuilt = { key: wanted, json: JSON.stringify(sent) };
      }
      return pageOf(rebuilt.json, offset);
    },
  };
}
