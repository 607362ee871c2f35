import type { Message, Reply } from '@shared/domain/conversation';
import type { Usage } from '@shared/workers/agent';

export type OnDelta = (channel: 'text' | 'reasoning', text: string) => void;

export interface Progress {
  onDelta: OnDelta;
  /** What was streamed so far is void. */
  onRetry(cause: string, waitMs: number): void;
  /** Comes before each attempt, with the tokens that the conversation may take. It may add a compaction to it. */
  makeRoom(budget: number): Promise<void>;
}

/** A model in one role, for one turn. It gives a whole reply or throws a `ForgeError`. */
export type Model = (conversation: readonly Message[], progress: Progress) => Promise<{ reply: Reply; usage: Usage }>;
