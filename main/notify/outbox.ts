import { clipEnd } from '@shared/domain/clip';
import { EVALUATION_PROJECT_PREFIX } from '@shared/domain/evaluation-terms';
import { isRunning } from '@shared/domain/task-status';
import type { TaskChange } from '../tasks/task-change';
import { addDelivery, boundBacklog } from './deliveries';
import { readSetup, sends } from './saved';
import type { TaskNews } from './tables';

const MAX_ERROR_LENGTH = 500;

export interface OutboxReader {
  isOffline(tenant: string, taskId: string): boolean;
  wake(tenant: string, channel: string): void;
}

/** Writes a task's deliveries in the transaction that changes its status, so that no crash can come between the two. */
export class Outbox {
  /** There is none yet while a broker recovers what the last one left. */
  reader: OutboxReader | undefined;

  async add(tenant: string, { row, events, tables, redactor, time }: TaskChange): Promise<void> {
    const changes = events.filter((event) => event.type === 'status-changed');
    if (changes.length === 0 || row.projectId.startsWith(EVALUATION_PROJECT_PREFIX)) return;
    const channels = (await readSetup(tables)).channels.filter(sends);
    if (channels.length === 0) return;

    const { id, projectId, mode, usage, createdBy, createdAt } = row;
    const projectName = (await tables.projects.first({ id: projectId }))?.name ?? '';
    const offline = this.reader?.isOffline(tenant, id) ?? false;
    for (const change of changes) {
      const isLast = change === changes.at(-1);
      const error = isLast ? row.error : null;
      const task: TaskNews = {
        ...{ id, projectId, projectName, title: redactor.redact(row.title), mode },
        ...{ status: change.to, previousStatus: change.from, sequence: change.sequence },
        error: error && { code: error.code, message: clipEnd(redactor.redact(error.message), MAX_ERROR_LENGTH) },
        ...{ usage, createdBy, createdAt },
      };
      const waitsOrEnds = isLast && !isRunning(change.to);
      for (const { name: channel, kind } of channels) {
        if (kind !== 'webhook' && !waitsOrEnds) continue;
        const news = { event: 'task.status', taskId: id, task, offline, createdAt: time } as const;
        await addDelivery(tables, { channel, state: 'pending', ...news });
        await boundBacklog(tables, channel);
        // What it reads first comes after this transaction.
        this.reader?.wake(tenant, channel);
      }
    }
  }
}
