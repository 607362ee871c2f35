// Free of electron, so that it can be tested without it.
import type { Event } from 'electron';
import type { BrokerHandle } from '../../host';

type Broker = Pick<BrokerHandle, 'hasRunningTasks' | 'hasRunningShells' | 'stop'>;

export interface QuitQuestion {
  message: string;
  detail: string;
}

/** Null if nothing would be cut short. A shell at its prompt counts too, since it can have jobs in the background. */
function questionFor(broker: Broker, hasUnsavedEdits: boolean): QuitQuestion | null {
  const running = Object.entries({
    tasks:
      broker.hasRunningTasks() &&
      'Tasks will be interrupted. Their work is kept, and you can resume them the next time.',
    terminals:
      broker.hasRunningShells() && 'Terminals will be ended, with all that runs in them. Their output is kept.',
  }).filter(([, consequence]) => consequence);
  const consequences = running.map(([, consequence]) => consequence);
  if (hasUnsavedEdits) {
    const loss = 'Edits to a sensitive file, and those that there was no room to store, will be lost.';
    return { message: 'Quit without saving?', detail: [loss, ...consequences].join('\n\n') };
  }
  if (running.length === 0) return null;
  return {
    message: `Quit while ${running.map(([what]) => what).join(' and ')} are running?`,
    detail: consequences.join('\n\n'),
  };
}

/** Holds back quitting until the broker has stopped, and asks before that would cut work short or lose an edit. */
export class QuitGuard {
  page: { hasUnsavedEdits: boolean } | null = null;
  private broker: Broker | null = null;
  private isDeciding = false;

  constructor(private readonly confirm: (question: QuitQuestion) => Promise<boolean>) {}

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
    const question = questionFor(broker, this.page?.hasUnsavedEdits ?? false);
    if (!question || (await this.confirm(question))) await broker.stop();
  }
}
