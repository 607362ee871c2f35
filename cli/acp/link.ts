import type { ClientProtocol } from '@shared/api';
import { ForgeError } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import type { Invocation } from '../invocation';

export interface Listener extends Pick<ClientProtocol, 'event' | 'delta' | 'task'> {
  lost(): void;
}

/**
 * An editor outlives brokers: the desktop app takes over from a background one, and so does a newer build. Only a
 * request connects anew, so that a broker that was told to stop stays stopped.
 */
export class BrokerLink {
  readonly listeners = new Set<Listener>();
  private connection: Promise<Broker> | undefined;
  private isClosed = false;

  constructor(private readonly invocation: Invocation) {
    invocation.subscriber = {
      event: (event) => this.listeners.forEach((listener) => listener.event(event)),
      delta: (delta) => this.listeners.forEach((listener) => listener.delta(delta)),
      task: (task) => this.listeners.forEach((listener) => listener.task(task)),
    };
  }

  broker(): Promise<Broker> {
    if (this.isClosed) return Promise.reject(new ForgeError('CANCELLED', 'The editor has gone.'));
    return (this.connection ??= this.connect().catch((error: unknown) => {
      this.forget();
      throw error;
    }));
  }

  /** For work that no request waits for. */
  connected(): Promise<Broker> {
    return this.connection ?? Promise.reject(new ForgeError('PROCESS_EXITED', 'The broker stopped.'));
  }

  /** Waits for a connection that is being made, which would otherwise keep the process alive. */
  async close(): Promise<void> {
    this.isClosed = true;
    this.listeners.clear();
    await this.connection?.catch(() => {});
    this.forget();
  }

  private forget(): void {
    this.connection = undefined;
    this.invocation.close();
  }

  private async connect(): Promise<Broker> {
    const broker = await this.invocation.broker();
    await broker.call('events.subscribe', {});
    void broker.closed.then(() => {
      this.forget();
      this.listeners.forEach((listener) => listener.lost());
    });
    return broker;
  }
}
