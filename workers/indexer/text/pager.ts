import { randomUUID } from 'node:crypto';
import type { Match, MatchPage, TextQuery } from '@shared/domain/search';
import { ForgeError } from '@shared/errors';
import type { View } from '../view';
import { searchText } from './search';

/** With room for JSON's escapes, a page stays within the 64 KB that the broker relays at a time. */
const PAGE_BYTES = 56 * 1024;
const BYTES_AROUND_MATCH = 56;
/** A page is sent after this long whatever it holds, so that the reader can show it or cancel. */
const PAGE_WAIT_MS = 100;
/** A search that nobody reads or cancels holds a few ripgreps, and is ended when it is this old or the oldest of so many. */
const ABANDONED = { afterMs: 10 * 60_000, among: 32 };

const open = new Map<string, Pager>();

/** A search under way. */
class Pager {
  private readonly cursor = randomUUID();
  private readonly timer = setTimeout(() => this.end(), ABANDONED.afterMs).unref();
  private waiting: Match[] = [];
  private arriving: Promise<void> | null = null;
  private isExhausted = false;

  constructor(
    private readonly source: AsyncGenerator<Match[]>,
    private readonly controller: AbortController,
    private remaining: number,
  ) {
    if (open.size >= ABANDONED.among) open.values().next().value?.end();
    open.set(this.cursor, this);
  }

  async nextPage(): Promise<MatchPage> {
    this.timer.refresh();
    const matches: Match[] = [];
    const deadline = Promise.withResolvers<'late'>();
    const timer = setTimeout(deadline.resolve, PAGE_WAIT_MS, 'late');
    try {
      let bytes = 0;
      while (bytes < PAGE_BYTES && !this.isOver) {
        if (this.waiting.length === 0 && (await Promise.race([this.fetch(), deadline.promise])) === 'late') break;
        for (let match; bytes < PAGE_BYTES && this.remaining > 0 && (match = this.waiting.pop()); this.remaining--) {
          bytes += BYTES_AROUND_MATCH + Buffer.byteLength(match.path) + Buffer.byteLength(match.text);
          matches.push(match);
        }
      }
    } catch (error) {
      const wasCancelled = this.controller.signal.aborted;
      this.end();
      throw wasCancelled ? new ForgeError('CANCELLED', 'The search was cancelled.') : error;
    } finally {
      clearTimeout(timer);
    }
    if (!this.isOver) return { matches, next: this.cursor, truncated: false };
    this.end();
    return { matches, next: null, truncated: this.waiting.length > 0 };
  }

  end(): void {
    open.delete(this.cursor);
    clearTimeout(this.timer);
    this.controller.abort();
  }

  /** At the limit it takes one more match, or the end, to know whether any were left out. */
  private get isOver(): boolean {
    return this.waiting.length === 0 ? this.isExhausted : this.remaining === 0;
  }

  private fetch(): Promise<void> {
    return (this.arriving ??= this.source.next().then((result) => {
      this.arriving = null;
      if (result.done) this.isExhausted = true;
      else this.waiting = result.value.reverse();
    }));
  }
}

export async function startSearch(view: View, query: TextQuery, limit: number | null): Promise<MatchPage> {
  const controller = new AbortController();
  return new Pager(await searchText(view, query, controller.signal), controller, limit ?? Infinity).nextPage();
}

export function moreMatches(cursor: string): Promise<MatchPage> {
  const pager = open.get(cursor);
  if (pager) return pager.nextPage();
  throw new ForgeError('CANCELLED', 'This search has ended.', { detail: 'Search again.', recoverable: true });
}

export function cancelSearch(cursor: string): void {
  open.get(cursor)?.end();
}
