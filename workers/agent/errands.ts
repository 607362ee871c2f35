import { ForgeError } from '@shared/errors';

export type OnProgress = (stage: string, done: number, total: number) => void;

/** The work that the shared agent has under way, by ticket. */
export class Errands {
  private readonly underWay = new Map<AbortController, string | undefined>();

  async run<Value>(ticket: string | undefined, work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    const controller = new AbortController();
    this.underWay.set(controller, ticket);
    return work(controller.signal).finally(() => this.underWay.delete(controller));
  }

  cancel(ticket: string): void {
    const reason = new ForgeError('CANCELLED', 'The request to the model server was cancelled.', { recoverable: true });
    for (const [controller, own] of this.underWay) if (own === ticket) controller.abort(reason);
  }
}
