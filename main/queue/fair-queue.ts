interface Line {
  running: number;
  limit: number;
  /** When it was last given a place, counted in places given. */
  servedAt: number;
  waiting: Set<() => void>;
}

/**
 * Bounds how many tasks run at once, in all and for each tenant. A free place goes to the tenant with the fewest
 * running, and among equals to the one that was served longest ago. A tenant's own tasks start in the order they came.
 */
export class FairQueue {
  private readonly lines = new Map<string, Line>();
  private running = 0;
  private served = 0;
  private isClosed = false;

  constructor(private total: number) {}

  get limit(): number {
    return this.total;
  }

  setLimit(limit: number): void {
    this.total = limit;
    this.admit();
  }

  setTenantLimit(tenant: string, limit: number): void {
    this.lineOf(tenant).limit = limit;
    this.admit();
  }

  hasRoomFor(tenant: string): boolean {
    const { running, limit } = this.lineOf(tenant);
    return !this.isClosed && this.running < this.total && running < limit;
  }

  /** Resolves to the way to give the place back. */
  take(tenant: string, signal: AbortSignal): Promise<() => void> {
    const line = this.lineOf(tenant);
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const grant = (): void =>
        resolve(() => {
          this.running--;
          line.running--;
          this.admit();
        });
      line.waiting.add(grant);
      signal.addEventListener('abort', () => line.waiting.delete(grant) && reject(signal.reason as Error));
      this.admit();
    });
  }

  /** Gives no more places, so that no task begins only to be interrupted. */
  close(): void {
    this.isClosed = true;
  }

  private lineOf(tenant: string): Line {
    const line = this.lines.get(tenant) ?? { running: 0, limit: 1, servedAt: 0, waiting: new Set() };
    this.lines.set(tenant, line);
    return line;
  }

  private admit(): void {
    for (;;) {
      const [line] = [...this.lines]
        .filter(([tenant, { waiting }]) => waiting.size > 0 && this.hasRoomFor(tenant))
        .map(([, ready]) => ready)
        .sort((one, other) => one.running - other.running || one.servedAt - other.servedAt);
      const [grant] = line?.waiting ?? [];
      if (!line || !grant) return;
      line.waiting.delete(grant);
      line.servedAt = ++this.served;
      line.running++;
      this.running++;
      grant();
    }
  }
}
