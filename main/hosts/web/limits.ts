import type { EventEmitter } from 'node:events';
import { ForgeError } from '@shared/errors';

export const MAX_BODY_BYTES = 1024 * 1024;
/** Beyond this many addresses or users, the one that was seen longest ago is forgotten. */
const MAX_KEYS = 10_000;

export function tooLarge(): ForgeError {
  return new ForgeError('INVALID_INPUT', 'The body is over 1 MB.', {
    detail: 'Name large files of the project with @path in the goal.',
  });
}

function tooMany(limit: string): ForgeError {
  return new ForgeError('RATE_LIMITED', 'There are too many requests.', {
    detail: 'Wait a moment, then try again.',
    recoverable: true,
    context: { limit, resetsAt: new Date(Date.now() + 1000).toISOString() },
  });
}

/** A token bucket for each key: `burst` requests at once, and then `perSecond`. */
export class Rate {
  private readonly buckets = new Map<string, { left: number; at: number }>();

  constructor(
    private readonly name: string,
    readonly burst: number,
    private readonly perSecond: number,
  ) {}

  /** Counts a request, or throws `RATE_LIMITED`. */
  take(key: string, now: number = performance.now()): void {
    if (this.refill(key, now).left < 1) throw tooMany(this.name);
    this.borrow(key, 1, now);
  }

  /** Counts `cost` even if it is not there, and gives the milliseconds until the debt is paid. */
  borrow(key: string, cost: number, now: number = performance.now()): number {
    const bucket = this.refill(key, now);
    bucket.left -= cost;
    return Math.max(0, (-bucket.left / this.perSecond) * 1000);
  }

  private refill(key: string, now: number): { left: number } {
    const { buckets, burst } = this;
    const { left, at } = buckets.get(key) ?? { left: burst, at: now };
    const bucket = { left: Math.min(burst, left + ((now - at) / 1000) * this.perSecond), at: now };
    buckets.delete(key);
    buckets.set(key, bucket);
    if (buckets.size > MAX_KEYS) buckets.delete(buckets.keys().next().value ?? key);
    return bucket;
  }
}

/** How many of something each key may have open at once. */
export class Places {
  private readonly taken = new Map<string, number>();

  constructor(
    private readonly name: string,
    readonly size: number,
  ) {}

  /** Takes a place and gives the function that frees it, or throws `RATE_LIMITED`. */
  take(key: string): () => void {
    const { taken } = this;
    const count = taken.get(key) ?? 0;
    if (count >= this.size) throw tooMany(this.name);
    taken.set(key, count + 1);
    return () => {
      const left = (taken.get(key) ?? 1) - 1;
      if (left === 0) taken.delete(key);
      else taken.set(key, left);
    };
  }

  /** Takes a place until the connection closes. One that has closed already needs none. */
  hold(key: string, connection: EventEmitter & { destroyed: boolean }): void {
    if (!connection.destroyed) connection.once('close', this.take(key));
  }
}

/** One server's limits. A flood from one user or address leaves the others their own share. */
export class Limits {
  /** By address. An office behind one address can load the workbench's files many times over. */
  readonly openRequests = new Rate('openRequests', 2000, 200);
  /** By address. The right token passes all the same, or a stranger could lock out everyone behind a proxy. */
  readonly wrongTokens = new Rate('wrongTokens', 100, 1);
  /** By user, like those below. 200 tasks can be posted at once, and each then looked at twice. */
  readonly requests = new Rate('requests', 600, 100);
  readonly requestsUnderWay = new Places('requestsUnderWay', 400);
  readonly streams = new Places('streams', 64);
  /** A tab of the workbench has one. */
  readonly webSockets = new Places('webSockets', 32);
  /** These three are for all the WebSockets of a user with a stored token. */
  readonly calls = new Rate('calls', 2000, 200);
  readonly callsUnderWay = new Places('callsUnderWay', 400);
  readonly messageBytes = new Rate('messageBytes', 32 * MAX_BODY_BYTES, 2 * MAX_BODY_BYTES);
}
