import type { TaskEvent } from '../domain/events';
import type { Task } from '../domain/task';
import type { Remote } from '../rpc/peer';
import type { BrokerProtocol } from './index';
import { bytesOf } from './terminal-streams';

type Broker = Remote<BrokerProtocol>;

export async function listAllTasks(broker: Broker, projectId?: string): Promise<Task[]> {
  const tasks: Task[] = [];
  let cursor: string | undefined;
  do {
    const page = await broker.call('tasks.list', { projectId, cursor });
    tasks.push(...page.tasks);
    cursor = page.next ?? undefined;
  } while (cursor !== undefined);
  return tasks;
}

/** All of a list whose pages give the offset of the next one. */
export async function readList<Field extends string, Page extends Record<Field, unknown[]> & { next: number | null }>(
  field: Field,
  read: (offset: number) => Promise<Page>,
): Promise<Page[Field][number][]> {
  const items: Page[Field][number][] = [];
  for (let offset: number | null = 0; offset !== null;) {
    const page = await read(offset);
    items.push(...page[field]);
    offset = page.next;
  }
  return items;
}

/** An artifact's bytes from `offset` to its present end. */
export async function* readArtifact(
  broker: Broker,
  taskId: string,
  artifact: string,
  offset = 0,
): AsyncGenerator<Uint8Array> {
  for (let size = Infinity; offset < size;) {
    const chunk = await broker.call('artifacts.read', { taskId, artifact, offset });
    ({ nextOffset: offset, size } = chunk);
    if (chunk.base64) yield bytesOf(chunk.base64);
  }
}

/** Merges stored and live events of one task, so that `deliver` gets each once, in order and without gaps. */
export class EventCursor {
  private readonly early = new Map<number, TaskEvent>();

  constructor(
    private readonly taskId: string,
    private readonly deliver: (event: TaskEvent) => void,
    private after = 0,
  ) {}

  /** Takes a live event, of any task. */
  accept(event: TaskEvent): void {
    if (event.taskId !== this.taskId || event.sequence <= this.after) return;
    this.early.set(event.sequence, event);
    for (let next; (next = this.early.get(this.after + 1));) {
      this.early.delete(++this.after);
      this.deliver(next);
    }
  }

  /** Fetches what was missed. Call it after subscribing, and again after each reconnection. */
  async catchUp(broker: Broker): Promise<void> {
    for (;;) {
      const page = await broker.call('events.list', { taskId: this.taskId, after: this.after });
      if (page.length === 0) return;
      for (const event of page) this.accept(event);
    }
  }
}
