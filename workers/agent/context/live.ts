import { type Compaction, type ContextChoices, noChoices } from '@shared/domain/context';
import type { Message, Part } from '@shared/domain/conversation';
import type { LiveFacts } from '@shared/workers/agent-context';

export interface Stored {
  position: number;
  message: Message;
}

/** What is left of a conversation after its last compaction. */
export interface Live {
  /** In the order of sending: the opening, what was kept, the compaction, and what came after its cut. */
  entries: Stored[];
  compaction: Compaction | null;
  choices: ContextChoices;
}

export function partsOf(message: Message): Part[] {
  return message.kind === 'user' ? (message.parts ?? []) : [];
}

/** It reads back from the end only as far as the last compaction's cut, so its cost is bounded by the window. */
export function findLive(conversation: readonly Message[]): Live {
  const at = (position: number): Stored => ({ position, message: conversation[position] as Message });
  const recent: Stored[] = [];
  let latest: (Stored & { compaction: Compaction }) | undefined;
  let choices: ContextChoices | undefined;
  for (let position = conversation.length - 1; position >= (latest?.compaction.from ?? 0); position--) {
    const { message } = at(position);
    if (message.kind === 'user') choices ??= message.choices;
    if (message.kind === 'user' && message.compaction) latest ??= { position, message, compaction: message.compaction };
    else recent.push({ position, message });
  }
  const head = latest ? [at(0), ...latest.compaction.kept.map(at), at(latest.position)] : [];
  return {
    entries: [...head, ...recent.reverse()],
    compaction: latest?.compaction ?? null,
    choices: choices ?? noChoices,
  };
}

export function describeLive(conversation: readonly Message[]): LiveFacts {
  const { entries, choices } = findLive(conversation);
  const messages = entries.map(({ message }) => message);
  const results = messages.slice(messages.findLastIndex(({ kind }) => kind === 'assistant') + 1);
  return {
    revision: choices.revision,
    instructions: messages.flatMap(partsOf).flatMap(({ id, source }) => (source === 'instructions' ? id : [])),
    callIds: results.flatMap((message) => (message.kind === 'tool' && !message.isError ? message.callId : [])),
  };
}
