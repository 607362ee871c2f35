import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { CHUNK_BYTES, KEPT_OUTPUT_BYTES } from '@shared/domain/terminal-limits';
import { readSegments, type Segment, segmentFile, type StoredBytes } from '@shared/node/terminal-files';
import type { OutputChunk, OutputRequest } from '@shared/workers/exec-terminals';
import { ModeTracker } from './modes';

/** The oldest output is deleted in steps of this share of the limit. */
const SEGMENTS_KEPT = 16;
/** An echo comes from memory, and so a terminal still works on the full disk that it is needed to clean. */
const RECENT_BYTES = 256 * 1024;
/** A reader that has gone away is forgotten after this long. */
const LONGEST_WAIT_MS = 20_000;

/** All that one shell prints. Readers fetch it at their own pace, so a slow one costs no memory. */
export class TerminalOutput {
  private size = 0;
  private readonly segments: Segment[] = [];
  private current: { descriptor: number; segment: Segment } | null = null;
  private readonly recent: StoredBytes[] = [];
  private readonly modes = new ModeTracker();
  private readonly readers = new Set<() => void>();
  private isClosed = false;

  constructor(
    private readonly folder: string,
    private readonly keptBytes: number = KEPT_OUTPUT_BYTES,
  ) {}

  /** Writes synchronously, which holds back a program that prints faster than the disk takes it. */
  add(bytes: Buffer): void {
    if (this.isClosed || bytes.length === 0) return;
    this.store(bytes);
    this.modes.notice(bytes, this.size);
    this.recent.push({ offset: this.size, bytes });
    this.size += bytes.length;
    while ((this.recent[1]?.offset ?? Infinity) < this.size - RECENT_BYTES) this.recent.shift();
    for (const wake of this.readers) wake();
  }

  close(): void {
    this.isClosed = true;
    this.endSegment();
    for (const wake of this.readers) wake();
  }

  async read({ offset: asked, followBytes }: OutputRequest): Promise<OutputChunk> {
    if (followBytes && asked >= this.size && !this.isClosed) await this.nextOutput();
    const wanted = Math.max(asked, this.size - (followBytes ?? Infinity));
    const isRecent = wanted >= (this.recent[0]?.offset ?? 0);
    const stored = isRecent ? null : await readSegments(this.folder, this.segments, wanted);
    const { offset, bytes } = stored ?? this.readRecent(wanted);
    return { offset, base64: bytes.toString('base64'), size: this.size, modes: this.modes.before(offset) };
  }

  private nextOutput(): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => (clearTimeout(timer), this.readers.delete(wake), resolve());
      const timer = setTimeout(wake, LONGEST_WAIT_MS);
      this.readers.add(wake);
    });
  }

  private readRecent(wanted: number): StoredBytes {
    const pieces = this.recent.slice(this.recent.findLastIndex(({ offset }, index) => offset <= wanted || index === 0));
    const start = pieces[0]?.offset ?? 0;
    const offset = Math.max(wanted, start);
    const all = Buffer.concat(pieces.filter((piece) => piece.offset < offset + CHUNK_BYTES).map(({ bytes }) => bytes));
    return { offset, bytes: all.subarray(offset - start, offset - start + CHUNK_BYTES) };
  }

  private store(bytes: Buffer): void {
    try {
      const { descriptor, segment } = (this.current ??= this.beginSegment());
      writeFileSync(descriptor, bytes);
      segment.end += bytes.length;
      if (segment.end - segment.start >= this.keptBytes / SEGMENTS_KEPT) this.endSegment();
    } catch {
      // The next bytes try a new file, and readers are told of the gap.
      this.endSegment();
    }
  }

  private beginSegment(): { descriptor: number; segment: Segment } {
    const isOutgrown = ({ start, end }: Segment): boolean => start === end || end <= this.size - this.keptBytes;
    for (const segment of this.segments.filter(isOutgrown)) {
      rmSync(segmentFile(this.folder, segment.start), { force: true });
      this.segments.splice(this.segments.indexOf(segment), 1);
    }
    const descriptor = openSync(segmentFile(this.folder, this.size), 'w', 0o600);
    const segment = { start: this.size, end: this.size };
    this.segments.push(segment);
    return { descriptor, segment };
  }

  private endSegment(): void {
    if (this.current) closeSync(this.current.descriptor);
    this.current = null;
  }
}
