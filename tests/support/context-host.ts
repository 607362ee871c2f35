import type { Compaction, ContextChoices } from '@shared/domain/context';
import type { Message } from '@shared/domain/conversation';

/** The broker's side of compaction, for a conversation in memory. It asks no model. */
export function contextHostFor(conversation: Message[]) {
  return {
    refreshContext: () => false,
    compact({ compaction, choices }: { compaction: Compaction; choices: ContextChoices }) {
      conversation.push({ kind: 'user', text: 'Earlier steps are left out.', compaction, choices });
      return null;
    },
  };
}
