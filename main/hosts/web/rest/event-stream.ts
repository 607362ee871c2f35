import type { Writable } from 'node:stream';
import type { ClientProtocol } from '@shared/api';
import type { MessageDelta, TaskEvent } from '@shared/domain/events';
import type { Task } from '@shared/domain/task';
import { isEnded } from '@shared/domain/task-status';
import type { Handlers } from '@shared/rpc/peer';
import type { Broker } from './route';

/** Well within the minute after which proxies close a silent connection. */
const HEARTBEAT_MS = 15_000;
/** A client that reads nothing for this long gives up its place. It loses nothing: it can resume. */
const MAX_STALL_MS = 60_000;

/**
 * Writes one task's events as server-sent events, each once and in order, until the task has ended. Nothing is queued
 * for a slow client: it falls behind, and is served from the store when it reads again.
 */
export class EventStream {
  private isLive = false;
  /** Whether something was left unsent since the store was last asked. */
  private hasMissed = false;
  private wake: () => void = () => {};

  readonly news: Handlers<Pick<ClientProtocol, 'event' | 'delta' | 'task'>> = {
    event: (event) => {
      if (event.sequence <= this.after) return;
      if (this.canWrite() && event.sequence === this.after + 1) this.writeEvent(event);
      else this.fallBehind();
    },
    delta: (delta: MessageDelta) => {
      if (this.canWrite()) this.out.write(`event: delta\ndata: ${JSON.stringify(delta)}\n\n`);
    },
    task: ({ status }: Task) => {
      if (isEnded(status)) this.fallBehind();
    },
  };

  constructor(
    private readonly out: Writable,
    private after: number,
  ) {}

  /** Call it once subscribed. Returns when the task has ended or the client has gone. */
  async run(broker: Broker, taskId: string): Promise<void> {
    const { out } = this;
    const wake = (): void => this.wake();
    out.on('drain', wake).on('close', wake);
    const heartbeat = setInterval(() => this.canWrite() && out.write(':\n\n'), HEARTBEAT_MS);
    try {
      while (!out.destroyed) {
        this.hasMissed = false;
        const { status, sequence } = await broker.call('tasks.get', { taskId });
        await this.catchUp(broker, taskId, sequence);
        if (this.hasMissed) continue;
        if (isEnded(status)) return;
        this.isLive = true;
        while (this.isLive && !out.destroyed) await this.woken();
      }
    } finally {
      this.isLive = false;
      clearInterval(heartbeat);
    }
  }

  private async catchUp(broker: Broker, taskId: string, sequence: number): Promise<void> {
    while (this.after < sequence && (await this.hasRoom())) {
      const page = await broker.call('events.list', { taskId, after: this.after });
      if (page.length === 0) return;
      if (!this.out.destroyed) for (const event of page) this.writeEvent(event);
    }
  }

  /** Waits until the client has read what was written. False if it has gone. */
  private async hasRoom(): Promise<boolean> {
    const { out } = this;
    const stall = setTimeout(() => out.destroy(), MAX_STALL_MS);
    while (out.writableNeedDrain && !out.destroyed) await this.woken();
    clearTimeout(stall);
    return !out.destroyed;
  }

  private woken(): Promise<void> {
    return new Promise((resolve) => (this.wake = resolve));
  }

  private canWrite(): boolean {
    return this.isLive && !this.out.writableNeedDrain && !this.out.destroyed;
  }

  private fallBehind(): void {
    this.isLive = false;
    this.hasMissed = true;
    this.wake();
  }

  private writeEvent(event: TaskEvent): void {
    this.after = event.sequence;
    this.out.write(`id: ${event.sequence}\ndata: ${JSON.stringify(event)}\n\n`);
  }
}
