import { clipEnd } from '@shared/domain/clip';
import stripAnsi from 'strip-ansi';

/** A server that floods its log must not flood the broker: at most this many lines in each interval, the last ones. */
const MAX_LINES = 40;
const INTERVAL_MS = 200;
const MAX_LINE_LENGTH = 500;
const TAIL_LINES = 8;

/** What a server writes beside the protocol, passed on in batches. */
export class ServerLog {
  private waiting: string[] = [];
  private recent: string[] = [];
  private partial = '';
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly send: (lines: string[]) => void) {}

  add(text: string): void {
    const parts = (this.partial + text).split('\n');
    this.partial = (parts.pop() ?? '').slice(0, 2 * MAX_LINE_LENGTH);
    const lines = parts
      .slice(-MAX_LINES)
      .map((line) => clipEnd(stripAnsi(line).trimEnd(), MAX_LINE_LENGTH))
      .filter(Boolean);
    this.waiting = [...this.waiting, ...lines].slice(-MAX_LINES);
    this.recent = [...this.recent, ...lines].slice(-TAIL_LINES);
    this.timer ??= setTimeout(() => this.flush(), INTERVAL_MS).unref();
  }

  /** For a second attempt, whose last lines are its own. */
  beginAnew(): void {
    this.recent = [];
  }

  /** Passes on all that is left, and returns the last lines, which say why a server failed. */
  finish(): string {
    this.add('\n');
    this.flush();
    return this.recent.join('\n');
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.waiting.length > 0) this.send(this.waiting.splice(0));
  }
}
