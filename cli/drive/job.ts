import type { Invocation } from '../invocation';
import { onInterrupt } from '../terminal/interrupt';
import { printToStderr } from '../terminal/output';
import { dim } from '../terminal/text';

const PROGRESS_MS = 500;

interface Job {
  readProgress(): Promise<string | null | undefined>;
  cancel(): Promise<unknown>;
}

/** Tells how far a long call is until it ends, and cancels it at Ctrl-C. Only the call's own failure counts. */
export function followJob<Value>({ json }: Invocation, work: Promise<Value>, job: Job): Promise<Value> {
  const stopListening = onInterrupt(() => void job.cancel().catch(() => {}));
  let shown = '';
  async function tell(): Promise<void> {
    const line = await job.readProgress();
    if (line && line !== shown) printToStderr(dim((shown = line)));
  }
  const timer = json ? undefined : setInterval(() => void tell().catch(() => {}), PROGRESS_MS);
  return work.finally(() => {
    clearInterval(timer);
    stopListening();
  });
}
