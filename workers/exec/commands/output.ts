import { closeSync, openSync, writeFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';

/** A command that prints for ever must not fill the disk. */
const MAX_ARTIFACT_BYTES = 20 * 1024 * 1024;
/** Together about 3,000 tokens. Test runners sum up at the end, so it gets more. */
const EXCERPT_HEAD_LENGTH = 3800;
const EXCERPT_TAIL_LENGTH = 8000;
/** Kept from each end. Colours and progress bars can make up most of it. */
const KEPT_LENGTH = 64_000;

/** As a terminal would leave it: without escape sequences, and with only the last state of a progress line. */
export function plainOutput(text: string): string {
  return stripVTControlCharacters(text)
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .replaceAll('\0', '');
}

/** One command's output: all of it in a file, up to a cap, and both of its ends in memory. */
export class CommandOutput {
  private readonly descriptor: number;
  private storedBytes = 0;
  private unstoredLength = 0;
  private head = '';
  private tail = '';
  private hasGap = false;

  constructor(file: string) {
    this.descriptor = openSync(file, 'w', 0o600);
  }

  /** Writes synchronously, which holds back a command that prints faster than the disk takes it. */
  add(text: string): void {
    if (this.storedBytes < MAX_ARTIFACT_BYTES) this.store(text);
    else this.unstoredLength += text.length;
    const room = KEPT_LENGTH - this.head.length;
    this.head += text.slice(0, room);
    this.tail += text.slice(room);
    if (this.tail.length <= 2 * KEPT_LENGTH) return;
    this.tail = this.tail.slice(-KEPT_LENGTH);
    this.hasGap = true;
  }

  close(): void {
    if (this.unstoredLength > this.tail.length) {
      this.store(`\n[… ${this.unstoredLength - this.tail.length} characters were not kept …]\n`);
    }
    if (this.unstoredLength > 0) this.store(this.tail.slice(-this.unstoredLength));
    closeSync(this.descriptor);
  }

  excerpt(): string {
    const start = plainOutput(this.hasGap ? this.head : this.head + this.tail);
    if (!this.hasGap && start.length <= EXCERPT_HEAD_LENGTH + EXCERPT_TAIL_LENGTH) return start;
    const head = start.slice(0, EXCERPT_HEAD_LENGTH);
    const tail = (this.hasGap ? plainOutput(this.tail) : start).slice(-EXCERPT_TAIL_LENGTH);
    const notice = `[… left out: get_command_output reads on from startLine ${head.split('\n').length} …]`;
    return `${head}\n${notice}\n${tail}`.toWellFormed();
  }

  private store(text: string): void {
    try {
      writeFileSync(this.descriptor, text);
      this.storedBytes += Buffer.byteLength(text);
    } catch {
      // On a full disk the command still gets its result and its excerpt.
      this.storedBytes = Infinity;
    }
  }
}
