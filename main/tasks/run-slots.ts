/** Bounds how many checks, or requests to one model, run at once. The rest wait in the order in which they came. */
export class RunSlots {
  private taken = 0;
  private limit = 1;
  private readonly waiting = new Set<() => void>();

  setLimit(limit: number): void {
    this.limit = limit;
    this.admit();
  }

  get isFull(): boolean {
    return this.taken >= this.limit;
  }

  /** Resolves to the way to give the slot back. */
  take(signal: AbortSignal): Promise<() => void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const grant = (): void =>
        resolve(() => {
          this.taken--;
          this.admit();
        });
      this.waiting.add(grant);
      signal.addEventListener('abort', () => this.waiting.delete(grant) && reject(signal.reason as Error));
      this.admit();
    });
  }

  private admit(): void {
    for (const grant of this.waiting) {
      if (this.isFull) return;
      this.waiting.delete(grant);
      this.taken++;
      grant();
    }
  }
}
