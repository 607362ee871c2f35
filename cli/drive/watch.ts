import type { ClientProtocol } from '@shared/api';
import { EventCursor } from '@shared/api/paging';
import type { Task } from '@shared/domain/task';
import { ForgeError } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import type { Invocation } from '../invocation';

type Listener = Pick<ClientProtocol, 'event' | 'delta'>;

/** The newest copy of one task, kept current by the broker. */
export class TaskWatch {
  private isConnected = true;
  private change = new AbortController();

  private constructor(
    broker: Broker,
    public task: Task,
  ) {
    void broker.closed.then(() => {
      this.isConnected = false;
      this.change.abort();
    });
  }

  /** `listener` gets each event whose sequence is above `after`, once and in order. */
  static async start(invocation: Invocation, task: Task, after: number, listener: Listener): Promise<TaskWatch> {
    const broker = await invocation.broker();
    const watch = new TaskWatch(broker, task);
    const cursor = new EventCursor(task.id, listener.event, after);
    invocation.subscriber = {
      event: (event) => cursor.accept(event),
      delta: listener.delta,
      task: (newer) => watch.update(newer),
    };
    await broker.call('events.subscribe', { taskId: task.id });
    watch.update(await broker.call('tasks.get', { taskId: task.id }));
    await cursor.catchUp(broker);
    return watch;
  }

  /** Aborts when the task next moves on, or the broker is lost. */
  get changed(): AbortSignal {
    return this.change.signal;
  }

  update(task: Task): void {
    if (task.id !== this.task.id || task.sequence < this.task.sequence) return;
    const hasMoved = task.sequence > this.task.sequence;
    this.task = task;
    if (!hasMoved || !this.isConnected) return;
    const { change } = this;
    this.change = new AbortController();
    change.abort();
  }

  async until(isReached: (task: Task) => boolean): Promise<Task> {
    while (!isReached(this.task)) {
      this.assertConnected();
      await new Promise((resolve) => this.changed.addEventListener('abort', resolve));
    }
    return this.task;
  }

  assertConnected(): void {
    if (!this.isConnected) throw new ForgeError('PROCESS_EXITED', 'The broker stopped.', { recoverable: true });
  }
}
