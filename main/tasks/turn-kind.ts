import type { UserMessage } from '@shared/domain/conversation';
import type { AgentRole } from '@shared/domain/vocabulary';

export interface Turn {
  role: AgentRole;
  thread: string;
  /** How many subagents deep it is; 0 by default. */
  depth?: number;
  /** The first message of the thread. */
  opening(): Promise<string | UserMessage>;
}
