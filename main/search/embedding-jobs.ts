import { type ErrorData, ForgeError, toErrorData } from '@shared/errors';

/** Between two looks for edits. Saves come in runs, and each look that finds one costs a request. */
const FOLLOW_MS = 5000;
const MAX_FOLLOW_MS = 60_000;
/** Looking takes at most one part in this many of the time, where every look must go through all files. */
const FOLLOW_SHARE = 20;
/** Edits are followed for this long after the project was last asked about, as the index follows them. */
const UNUSED_MS = 30 * 60_000;
/** After a failure, only `finish` tries again sooner. */
const RETRY_AFTER_MS = 60_000;

/** Embeds all that lacks a vector, and calls `onWork` if there is any. Returns false once semantic search is off. */
export type Pass = (options: { signal: AbortSignal; looksAgain: boolean; onWork: () => void }) => Promise<boolean>;

/** One project's background work. */
export class EmbeddingJob {
  error: ErrorData | null = null;
  rankingError: ErrorData | null = null;
  /** A look that finds nothing to embed does not count. */
  isBusy = false;
  private readonly stopping = new AbortController();
  private running: Promise<void> | null = null;
  private timer?: NodeJS.Timeout;
  private retryAt = 0;
  private latest: { pass: Pass; at: number } | null = null;

  /** A pass needs a caller's identity, key and proxy. So work begins when someone asks, in the name of the latest. */
  wake(pass: Pass): void {
    this.latest = { pass, at: Date.now() };
    if (!this.running && Date.now() >= this.retryAt) this.start(pass, false).catch(() => {});
  }

  /** Returns once a pass that began after this call has ended. */
  async finish(pass: Pass): Promise<void> {
    this.latest = { pass, at: Date.now() };
    while (this.running) await this.running.catch(() => {});
    await this.start(pass, true);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.stopping.abort(new ForgeError('CANCELLED', 'Embedding was stopped.', { recoverable: true }));
  }

  private start(pass: Pass, looksAgain: boolean): Promise<void> {
    clearTimeout(this.timer);
    return (this.running = this.run(pass, looksAgain).finally(() => {
      this.running = null;
      this.isBusy = false;
    }));
  }

  private async run(pass: Pass, looksAgain: boolean): Promise<void> {
    const { signal } = this.stopping;
    const startedAt = performance.now();
    const onWork = (): void => {
      this.isBusy = true;
      this.error = null;
    };
    let goesOn = false;
    try {
      signal.throwIfAborted();
      goesOn = await pass({ signal, looksAgain, onWork });
      [this.error, this.retryAt] = [null, 0];
    } catch (error) {
      this.error = toErrorData(error);
      // The index is paused. That asks nothing of the server, and may end at any moment.
      goesOn = this.error.code === 'CANCELLED';
      this.retryAt = goesOn ? 0 : Date.now() + RETRY_AFTER_MS;
      throw error;
    } finally {
      const waitMs = Math.max(FOLLOW_MS, this.isBusy ? 0 : (performance.now() - startedAt) * FOLLOW_SHARE);
      if (goesOn && !signal.aborted)
        this.timer = setTimeout(() => this.follow(), Math.min(waitMs, MAX_FOLLOW_MS)).unref();
    }
  }

  private follow(): void {
    if (this.latest && Date.now() - this.latest.at < UNUSED_MS) this.start(this.latest.pass, false).catch(() => {});
  }
}

/** Owns the jobs of all projects. */
export class EmbeddingJobs {
  private readonly jobs = new Map<string, EmbeddingJob>();
  private isClosed = false;

  get isIdle(): boolean {
    return ![...this.jobs.values()].some(({ isBusy }) => isBusy);
  }

  of(projectId: string): EmbeddingJob {
    const job = this.jobs.get(projectId) ?? new EmbeddingJob();
    this.jobs.set(projectId, job);
    if (this.isClosed) job.stop();
    return job;
  }

  /** Forgets its errors too. */
  stop(projectId: string): void {
    this.jobs.get(projectId)?.stop();
    this.jobs.delete(projectId);
  }

  /** Waits for nothing: every batch is stored as it arrives, and the one under way is sent again later. */
  close(): void {
    this.isClosed = true;
    for (const job of this.jobs.values()) job.stop();
  }
}
