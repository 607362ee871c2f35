import type { Announcement } from '@shared/workers/agent';
import { RunSlots } from '../tasks/run-slots';
import type { Source } from './choice';

/** Those that make the model work. Asking a server about a model waits for nobody. */
const workPath = /\/(api\/chat|chat\/completions|messages|api\/embed|embeddings)$/;

const slotsOfProfile = new Map<string, RunSlots>();

/**
 * One piece of work's place within a profile's concurrency. It is held only while a request is out, so whoever holds
 * one waits for a server and never for a tool, a subagent or a summary that needs one too.
 */
export class Seat {
  private readonly closing = new AbortController();
  private giveBack: (() => void) | undefined;

  constructor(
    private readonly tenant: string,
    private readonly profile: Source,
  ) {}

  async take({ url }: Pick<Announcement, 'url'>): Promise<void> {
    this.leave();
    const { tenant, profile, closing } = this;
    if (!profile?.options.concurrency || !workPath.test(url)) return;
    const key = `${tenant}/${profile.name}`;
    const slots = slotsOfProfile.get(key) ?? new RunSlots();
    slotsOfProfile.set(key, slots);
    slots.setLimit(profile.options.concurrency);
    // A signal for each wait, so that a long turn does not gather a listener for every request.
    const giveBack = await slots.take(AbortSignal.any([closing.signal]));
    this.leave();
    this.giveBack = giveBack;
    if (closing.signal.aborted) this.leave();
  }

  leave(): void {
    this.giveBack?.();
    this.giveBack = undefined;
  }

  /** Also ends a wait. */
  close(): void {
    this.closing.abort();
    this.leave();
  }
}
