// Free of electron, so that it can be tested without it.
import type { Event } from 'electron';
import type { BrokerHandle } from '../../host';

type Broker = Pick<BrokerHandle, 'hasRunningTasks' | 'stop'>;

/** Holds back quitting until the broker has stopped, and asks before that would interrupt a task. */
export class QuitGuard {
  private broker: Broker | null = null;
  private isDeciding = false;

  constructor(private readonly confirm: () => Promise<boolean>) {}

  protect(broker: Broker): void {
    this.broker = broker;
  }

  /** The broker has stopped, so the app may go. */
  release(): void {
    this.broker = null;
  }

  onQuit(event: Pick<Event, 'preventDefault'>): void {
    const { broker } = this;
    if (!broker) return;
    event.preventDefault();
    if (this.isDeciding) return;
    this.isDeciding = true;
    void this.decide(broker).finally(() => (this.isDeciding = false));
  }

  private async decide(broker: Broker): Promise<void> {
    if (!broker.hasRunningTasks() || (await this.confirm())) await broker.stop();
  }
}
