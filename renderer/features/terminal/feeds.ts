import type { BrokerProtocol } from '@shared/api';
import { bytesOf } from '@shared/api/terminal-streams';
import type { AgentCommand } from '@shared/api/terminals';
import { CHUNK_BYTES } from '@shared/domain/terminal-limits';
import type { Remote } from '@shared/rpc/peer';

/** Often enough to read as live, and one small call when nothing is new. */
const POLL_INTERVAL_MS = 200;
const LINE_FEED = 0x0a;
/** A long line with its colours. */
const MAX_BYTES_PER_LINE = 200;
/** The lines that are still to come may be this many times as long as the last ones. */
const LINE_LENGTH_MARGIN = 4;
/** The least fills any screen, and the most is drawn in about a second. */
const [MIN_FOLLOW_BYTES, MAX_FOLLOW_BYTES] = [256_000, 4_000_000];
/** Ends an escape sequence and a colour that a skip has cut short. */
const RESET = '\x18\x1b[0m';

export interface FeedOptions {
  broker: Remote<BrokerProtocol>;
  screen: { write(output: Uint8Array | string, options?: { isLive: boolean }): Promise<void> };
  scrollback(): number;
  skipNotice(): string;
}

/** Drawing costs by the line, so in a flood of short ones a screen must lag by fewer bytes. */
function likelyLineBytes(flood: Uint8Array): number {
  let lines = 1;
  for (const byte of flood) if (byte === LINE_FEED) lines++;
  return Math.min(MAX_BYTES_PER_LINE, Math.ceil((LINE_LENGTH_MARGIN * flood.length) / lines));
}

/** Brings output to a screen. It asks for more only once the screen has taken the last, which is the flow control. */
export abstract class Feed {
  /** Where the line with the cursor begins. A clear keeps that line. */
  lineOffset = 0;
  protected offset = 0;
  protected bytesPerLine = MAX_BYTES_PER_LINE;

  constructor(protected readonly options: FeedOptions) {}

  /** Returns at the end of the output. Once it has failed or been aborted, another call goes on where it was. */
  abstract follow(signal: AbortSignal): Promise<void>;

  /** How far the screen may lag before it skips ahead: about what would have left its scrollback anyway. */
  protected get followBytes(): number {
    return Math.min(MAX_FOLLOW_BYTES, Math.max(MIN_FOLLOW_BYTES, this.options.scrollback() * this.bytesPerLine));
  }

  /** Returns how many of the `next` bytes to drop, so as not to begin in the middle of a character or a sequence. */
  protected markSkip(next: Uint8Array): number {
    const { screen, skipNotice } = this.options;
    void screen.write(`${RESET}${this.offset > 0 ? '\r\n' : ''}\x1b[3m${skipNotice()}\x1b[0m\r\n`);
    return next.indexOf(LINE_FEED) + 1;
  }
}

export class ShellFeed extends Feed {
  constructor(
    options: FeedOptions,
    private readonly terminalId: string,
    /** This window has just opened it, so the shell is waiting for the answers to its first queries. */
    private isNew: boolean,
  ) {
    super(options);
  }

  async follow(signal: AbortSignal): Promise<void> {
    const { broker, screen } = this.options;
    const { terminalId } = this;
    const beyondEnd = { terminalId, offset: Number.MAX_SAFE_INTEGER };
    const liveFrom = this.isNew ? 0 : (await broker.call('terminals.read', beyondEnd)).size;
    this.isNew = false;
    while (!signal.aborted) {
      const chunk = await broker.call('terminals.read', {
        terminalId,
        offset: this.offset,
        followBytes: this.followBytes,
      });
      if (signal.aborted) return;
      const bytes = bytesOf(chunk.base64);
      if (chunk.modes) void screen.write(RESET + chunk.modes);
      const start = chunk.skipped ? this.markSkip(bytes) : 0;
      if (bytes.includes(LINE_FEED) || chunk.offset > this.offset) {
        this.lineOffset = chunk.offset + bytes.lastIndexOf(LINE_FEED) + 1;
      }
      this.offset = chunk.offset + bytes.length;
      this.bytesPerLine = bytes.length === CHUNK_BYTES ? likelyLineBytes(bytes) : MAX_BYTES_PER_LINE;
      const liveStart = Math.max(start, liveFrom - chunk.offset);
      if (liveStart > start) void screen.write(bytes.subarray(start, liveStart));
      await screen.write(bytes.subarray(liveStart), { isLive: true });
      if (chunk.ending && this.offset >= chunk.size) return;
    }
  }
}

export class CommandFeed extends Feed {
  constructor(
    options: FeedOptions,
    private readonly command: () => AgentCommand,
  ) {
    super(options);
  }

  async follow(signal: AbortSignal): Promise<void> {
    const { broker, screen } = this.options;
    for (let offset = this.offset; !signal.aborted;) {
      // Looked at before the read, which then has the last of the output.
      const { taskId, output: artifact, progress } = this.command();
      const { base64, nextOffset, size } = await broker.call('artifacts.read', { taskId, artifact, offset });
      if (signal.aborted) return;
      if (offset === this.offset && size - offset > this.followBytes) {
        offset = size - this.followBytes;
        continue;
      }
      const bytes = bytesOf(base64);
      const start = offset > this.offset ? this.markSkip(bytes) : 0;
      this.offset = offset = nextOffset;
      await screen.write(bytes.subarray(start));
      if (offset < size) continue;
      if (progress !== 'running') return;
      await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
    }
  }
}
