import { closeSync, openSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { stripVTControlCharacters } from 'node:util';
import { MASK } from '@shared/domain/sensitive-files';

/** A command that prints for ever must not fill the disk. */
const MAX_ARTIFACT_BYTES = 20 * 1024 * 1024;
/** Together about 3,000 tokens. Test runners sum up at the end, so it gets more. */
const EXCERPT_HEAD_LENGTH = 3800;
const EXCERPT_TAIL_LENGTH = 8000;
/** Where the first sign of failure lies in what is left out, each end gives up this much to show it. */
const FAILURE_SHARE_LENGTH = 2000;
/** Of the part around a failure, this much comes before it. */
const FAILURE_LEAD_LENGTH = 600;
const FAILURE = /\b(FAIL(ED|URES?)?|ERRORS?|not ok|panicked|Traceback)\b|(\berror( TS\d+|\[\w+\])?|Error):|[✗✖✕×]/;
/** A granted variable can be as plain as "true", and masking that would mangle the output. */
const MIN_SECRET_LENGTH = 8;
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

/** The length of the longest start of `secret` that `text` ends with. */
function overlap(text: string, secret: string): number {
  let length = Math.min(text.length, secret.length);
  while (length > 0 && !text.endsWith(secret.slice(0, length))) length--;
  return length;
}

function gapAfter(before: string): string {
  return `[… left out: get_command_output reads on from startLine ${before.split('\n').length} …]`;
}

/** Null where the two ends show the first failure anyway, or there is none to find. */
function aroundFailure(text: string): string | null {
  const headEnd = EXCERPT_HEAD_LENGTH - FAILURE_SHARE_LENGTH;
  const tailStart = text.length - EXCERPT_TAIL_LENGTH + FAILURE_SHARE_LENGTH;
  const found = text.slice(EXCERPT_HEAD_LENGTH, -EXCERPT_TAIL_LENGTH).search(FAILURE);
  if (found < 0 || FAILURE.test(text.slice(0, EXCERPT_HEAD_LENGTH))) return null;
  const start = EXCERPT_HEAD_LENGTH + found - FAILURE_LEAD_LENGTH;
  const end = Math.min(start + 2 * FAILURE_SHARE_LENGTH, tailStart);
  const head = text.slice(0, headEnd);
  const parts = [head, gapAfter(head), text.slice(start, end), gapAfter(text.slice(0, end)), text.slice(tailStart)];
  return parts.join('\n').toWellFormed();
}

/** One command's output: all of it in a file, up to a cap, and both of its ends in memory. */
export class CommandOutput {
  private readonly descriptor: number;
  private storedBytes = 0;
  private unstoredLength = 0;
  private head = '';
  private tail = '';
  private hasGap = false;

  private readonly secrets: string[];
  /** The end of the output so far, where it may be the start of a secret. */
  private withheld = '';

  /** The file outlasts the broker, which alone knows the `secrets`, so they never get into it. */
  constructor(
    private readonly file: string,
    secrets: string[],
  ) {
    this.secrets = secrets.filter(({ length }) => length >= MIN_SECRET_LENGTH).sort((a, b) => b.length - a.length);
    this.descriptor = openSync(file, 'w', 0o600);
  }

  add(text: string): void {
    const masked = this.secrets.reduce((sofar, secret) => sofar.replaceAll(secret, MASK), this.withheld + text);
    const cut = masked.length - Math.max(0, ...this.secrets.map((secret) => overlap(masked, secret)));
    this.withheld = masked.slice(cut);
    this.keep(masked.slice(0, cut));
  }

  close(): void {
    this.keep(this.withheld);
    if (this.unstoredLength > this.tail.length) {
      this.store(`\n[… ${this.unstoredLength - this.tail.length} characters were not kept …]\n`);
    }
    if (this.unstoredLength > 0) this.store(this.tail.slice(-this.unstoredLength));
    closeSync(this.descriptor);
  }

  /** All that was stored, as plain text. */
  async read(): Promise<string> {
    return plainOutput(this.hasGap ? await readFile(this.file, 'utf8') : this.head + this.tail);
  }

  /** `failed` is the whole output of a command that failed. */
  excerpt(failed = ''): string {
    return aroundFailure(failed) ?? this.bothEnds();
  }

  private bothEnds(): string {
    const start = plainOutput(this.hasGap ? this.head : this.head + this.tail);
    if (!this.hasGap && start.length <= EXCERPT_HEAD_LENGTH + EXCERPT_TAIL_LENGTH) return start;
    const head = start.slice(0, EXCERPT_HEAD_LENGTH);
    const tail = (this.hasGap ? plainOutput(this.tail) : start).slice(-EXCERPT_TAIL_LENGTH);
    return [head, gapAfter(head), tail].join('\n').toWellFormed();
  }

  /** Writes synchronously, which holds back a command that prints faster than the disk takes it. */
  private keep(text: string): void {
    if (this.storedBytes < MAX_ARTIFACT_BYTES) this.store(text);
    else this.unstoredLength += text.length;
    const room = KEPT_LENGTH - this.head.length;
    this.head += text.slice(0, room);
    this.tail += text.slice(room);
    if (this.tail.length <= 2 * KEPT_LENGTH) return;
    this.tail = this.tail.slice(-KEPT_LENGTH);
    this.hasGap = true;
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
