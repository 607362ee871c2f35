import type { UserMessage } from '@shared/domain/conversation';
import type { AgentRole } from '@shared/domain/vocabulary';
import { contributedParts } from '../context/parts';
import type { Choice } from '../models/choice';
import { withImagesDescribed } from '../models/vision';
import { contributeAttachments } from '../modes/contributions';
import type { TaskRun } from '../tasks/context';
import type { TaskChange } from '../tasks/task-change';
import type { Turn } from '../tasks/turn-kind';
import { compactAsAsked } from './compact';

/** The reviewer judges a finished change, so what the user writes meanwhile waits for the coder. */
export function takesMail(role: AgentRole): boolean {
  return role !== 'reviewer' && role !== 'researcher';
}

async function presentUnsent(run: TaskRun, choice: Choice | null, unsent: string[]): Promise<UserMessage | null> {
  const record = await run.ledger.read(run.ref);
  const waiting = record.row.options.attachments?.filter(({ artifact }) => unsent.includes(artifact)) ?? [];
  const parts = contributedParts(await contributeAttachments(run, record, waiting));
  return parts.length > 0 ? withImagesDescribed(run, choice, { kind: 'user', text: '', parts }) : null;
}

async function handOver(task: TaskChange, thread: string, material: UserMessage | null): Promise<void> {
  const { inbox, options } = task.row;
  if (material) await task.appendMessage(thread, material);
  if (inbox.length > 0) {
    await task.appendMessage(thread, { kind: 'user', text: inbox.splice(0).join('\n\n') });
    if (options.queued?.length) task.emit({ type: 'messages-taken', sequences: options.queued });
  }
  delete options.queued;
  delete options.unsent;
}

/** Before each request: gives the model what the user has sent since the last one. */
export async function deliverMail(run: TaskRun, { role, thread }: Turn, choice: Choice | null): Promise<void> {
  if (!takesMail(role)) return;
  let [presented, material] = [0, null as UserMessage | null];
  // Describing an image takes a while, and a message that arrives meanwhile must not go without its own.
  for (;;) {
    const due = await run.ledger.change(run.ref, async (task) => {
      const { compactsNext, unsent = [] } = task.row.options;
      return compactsNext || unsent.length > presented ? { compactsNext, unsent } : handOver(task, thread, material);
    });
    if (!due) return;
    if (due.compactsNext) await compactAsAsked(run, thread);
    else [presented, material] = [due.unsent.length, await presentUnsent(run, choice, due.unsent)];
  }
}
