import type { BriefProgress } from '@shared/domain/brief';
import { type ErrorData, ForgeError, toErrorData } from '@shared/errors';
import type { BriefReader } from './current';
import { writeBrief } from './write';

/** One run of the model on one project's brief. It lives in memory: after a crash, the earlier brief is still there. */
class Writing {
  /** Null once it has ended. */
  progress: BriefProgress | null = { stage: 'reading', step: 1 };
  error: ErrorData | null = null;
  hasWritten = false;
  /** For one that has not written: the key files' digest at the next look. */
  endedOn: string | undefined;
  private readonly stopping = new AbortController();
  private moved = Promise.withResolvers<void>();

  constructor(reader: BriefReader) {
    const { signal } = this.stopping;
    const report = (stage: BriefProgress['stage']): void =>
      this.move(this.progress && { stage, step: this.progress.step + 1 });
    void writeBrief(reader, { signal, report })
      .then(() => (this.hasWritten = !signal.aborted))
      .catch((cause: unknown) => {
        if (signal.aborted) return;
        this.error = toErrorData(cause);
        reader.services.log.failure({ module: 'api', operation: 'brief.write', project: reader.projectId }, cause);
      })
      .then(() => this.move(null));
  }

  async after(seen: number): Promise<BriefProgress | null> {
    if (this.progress?.step === seen) await this.moved.promise;
    return this.progress;
  }

  cancel(): void {
    this.stopping.abort(new ForgeError('CANCELLED', 'The brief was not written.', { recoverable: true }));
    this.move(null);
  }

  private move(progress: BriefProgress | null): void {
    this.progress = progress;
    this.moved.resolve();
    this.moved = Promise.withResolvers();
  }
}

/** The latest of each project. A project belongs to one tenant, so whoever has found it may see its writing. */
export const writings = new Map<string, Writing>();

/** Joins the one that is under way. */
export function beginWriting(reader: BriefReader): BriefProgress {
  const underWay = writings.get(reader.projectId)?.progress;
  if (underWay) return underWay;
  const writing = new Writing(reader);
  writings.set(reader.projectId, writing);
  return writing.progress as BriefProgress;
}

/** A writing that failed or was stopped is not begun again by a mere look, until the key files change once more. */
export function renewIfDue(reader: BriefReader, keyDigest: string, outdated: boolean): void {
  const last = writings.get(reader.projectId);
  if (last?.progress) return;
  if (last && !last.hasWritten) last.endedOn ??= keyDigest;
  if (outdated && last?.endedOn !== keyDigest) beginWriting(reader);
}
