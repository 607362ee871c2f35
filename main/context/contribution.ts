import type { Image } from '@shared/domain/conversation';
import type { AgentRole } from '@shared/domain/vocabulary';
import type { TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';

/** One titled part of the message that opens a role's conversation. */
export interface Contribution {
  /** `request` and `task` are kept whole; the others give way, in this order from the end, when room is short. */
  source: 'request' | 'task' | 'reference' | 'attachment' | 'checks' | 'skills' | 'brief' | 'lesson';
  title: string;
  /** Whatever neither the user nor ForgePilot wrote is already inside `asData`. */
  text: string;
  /** Why it is there, for the context panel. */
  reason: string;
  images?: Image[];
  /** As for a `Part`. */
  id?: string;
  files?: string[];
}

export type Contributor = (run: TaskRun, record: TaskRecord, role: AgentRole) => Promise<Contribution[]>;
