import { setImmediate } from 'node:timers/promises';

/** Other queries wait no longer than this. */
const TURN_MS = 15;

/** The time that one ranking may take. */
export class Patience {
  private readonly deadline: number;
  private turnBegan = performance.now();

  constructor(ms: number) {
    this.deadline = this.turnBegan + ms;
  }

  get isLimited(): boolean {
    return this.deadline < Infinity;
  }

  get isOver(): boolean {
    return performance.now() > this.deadline;
  }

  /** For long loops: lets other queries be answered now and then. */
  async giveWay(): Promise<void> {
    if (performance.now() - this.turnBegan < TURN_MS) return;
    await setImmediate();
    this.turnBegan = performance.now();
  }

  /** Null for work that does not end in time. */
  async wait<Value>(work: () => Promise<Value>): Promise<Value | null> {
    if (!this.isLimited) return work();
    if (this.isOver) return null;
    const late = Promise.withResolvers<null>();
    const timer = setTimeout(late.resolve, this.deadline - performance.now(), null);
    return Promise.race([work(), late.promise]).finally(() => clearTimeout(timer));
  }
}
