// Free of electron, so that it can be tested without it.
import type { Event } from 'electron';
import type { BrokerHandle } from '../../host';
import { type Words, wordsFor } from './words';

type Broker = Pick<BrokerHandle, 'hasRunningTasks' | 'hasRunningShells' | 'stop'>;

export interface QuitQuestion {
  message: string;
  detail: string;
  buttons: [stay: string, leave: string];
}

interface Page {
  hasUnsavedEdits: boolean;
  words: Words;
}

/** Null if nothing would be cut short. A shell at its prompt counts too, since it can have jobs in the background. */
function questionFor(broker: Broker, { hasUnsavedEdits, words: { quit } }: Page): QuitQuestion | null {
  const [tasks, shells] = [broker.hasRunningTasks(), broker.hasRunningShells()];
  const consequences = [hasUnsavedEdits && quit.edits, tasks && quit.tasks, shells && quit.terminals].filter(Boolean);
  if (consequences.length === 0) return null;
  const whileRunning = tasks && shells ? quit.whileBoth : tasks ? quit.whileTasks : quit.whileTerminals;
  return {
    message: hasUnsavedEdits ? quit.withoutSaving : whileRunning,
    detail: consequences.join('\n\n'),
    buttons: [quit.stay, quit.leave],
  };
}

/** Holds back quitting until the broker has stopped, and asks before that would cut work short or lose an edit. */
export class QuitGuard {
  page: Page = { hasUnsavedEdits: false, words: wordsFor('en') };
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

  /** For a reload, and for closing a window that the app outlives. Tasks and shells go on, so only edits are at stake. */
  async leavePage(leave: () => void): Promise<void> {
    if (this.isDeciding) return;
    const {
      hasUnsavedEdits,
      words: { discard, quit },
    } = this.page;
    const question: QuitQuestion = {
      message: discard.question,
      detail: quit.edits,
      buttons: [discard.stay, discard.leave],
    };
    this.isDeciding = hasUnsavedEdits;
    if (!hasUnsavedEdits || (await this.confirm(question).finally(() => (this.isDeciding = false)))) leave();
  }

  /** Once the broker has stopped the app is quitting, and has asked already. */
  onClose(event: Pick<Event, 'preventDefault'>, close: () => void): void {
    if (!this.broker || !this.page.hasUnsavedEdits) return;
    event.preventDefault();
    void this.leavePage(close);
  }

  private async decide(broker: Broker): Promise<void> {
    const question = questionFor(broker, this.page);
    if (!question || (await this.confirm(question))) await broker.stop();
  }
}
