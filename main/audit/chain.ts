import fs from 'node:fs/promises';
import type { AuditEntry, AuditRecord } from '@shared/domain/audit';
import type { Identity } from '@shared/domain/caller';
import { endsInMidLine, type Line, linesBackwards, type LogFiles, type Segment } from './files';
import { fromLine, type Head, isSealed, origin, seal, toLine } from './record';

/** What follows a lost head continues this, which no record has, so the break stays in the log. */
const LOST_HASH = 'f'.repeat(64);

/** A log at one moment. The head is null where it has been lost. */
export interface Snapshot {
  segments: Segment[];
  head: Head | null;
}

/** The records after `seq`, oldest first, and the one before them. */
async function readTail(segments: Segment[], seq: number): Promise<{ later: AuditRecord[]; before?: AuditRecord }> {
  const later: AuditRecord[] = [];
  for await (const { text } of linesBackwards(segments)) {
    const record = fromLine(text);
    if (!record || !isSealed(record, text)) continue;
    if (record.seq <= seq) return { later: later.reverse(), before: record };
    later.push(record);
  }
  return { later: later.reverse() };
}

async function unendedLine(segment: Segment | undefined): Promise<Line | null> {
  if (segment && (await endsInMidLine(segment))) for await (const line of linesBackwards([segment])) return line;
  return null;
}

/**
 * The growing end of one tenant's log. A record always continues the head and never the file's last line, so appending
 * cannot cover up what was done to the file. Its calls must not overlap, and after a failed one it is opened anew.
 */
export class Chain {
  private month = '';
  private hasHeadFile = false;
  private lacksNewline = false;
  /** The start of a record whose write was cut short. Nothing was done on its strength. */
  private torn: Line | null = null;

  private constructor(
    private readonly files: LogFiles,
    private head: Head,
  ) {}

  /** Writes nothing, so that a log on a full disk can still be read. */
  static async open(files: LogFiles): Promise<Chain> {
    const [segments, saved] = await Promise.all([files.segments(), files.readHead()]);
    const { later, before } = await readTail(segments, saved?.seq ?? Infinity);
    let head = saved ?? (before ? { seq: before.seq, hash: LOST_HASH } : origin);
    // A record is written before its head, so a crash can leave the head behind, but never ahead.
    for (const record of later) if (record.prevHash === head.hash) head = record;

    const chain = new Chain(files, head);
    chain.month = segments.at(-1)?.month ?? '';
    chain.hasHeadFile = saved !== null;
    const unended = await unendedLine(segments.at(-1));
    // A record that the head knows of had been written whole. If it is cut now, that is evidence, and stays.
    const reachesHead = saved !== null && (later.at(-1) ?? before ?? origin).hash === head.hash;
    if (unended && reachesHead && !fromLine(unended.text)) chain.torn = unended;
    else chain.lacksNewline = unended !== null;
    return chain;
  }

  async snapshot(): Promise<Snapshot> {
    const { torn, head } = this;
    const segments = (await this.files.segments()).map((segment) =>
      segment.month === torn?.segment.month ? { ...segment, size: torn.offset } : segment,
    );
    return { segments, head: head.hash === LOST_HASH ? null : head };
  }

  async append(identity: Identity, entry: AuditEntry): Promise<void> {
    const { files } = this;
    if (!this.hasHeadFile) await files.writeHead(this.head, { isNew: true });
    this.hasHeadFile = true;
    if (this.torn) await this.dropTornLine(identity, this.torn);

    const ts = new Date().toISOString();
    // A clock that was set back must not put a record into an earlier file.
    const isNew = ts.slice(0, 7) > this.month;
    const month = isNew ? ts.slice(0, 7) : this.month;
    const record = seal(this.head, { ...identity, ...entry, ts });
    await files.append(month, `${this.lacksNewline && !isNew ? '\n' : ''}${toLine(record)}\n`, { isNew });
    await files.writeHead(record, { isNew: false });
    this.head = record;
    this.month = month;
    this.lacksNewline = false;
  }

  private async dropTornLine(identity: Identity, { segment, offset }: Line): Promise<void> {
    await fs.truncate(segment.file, offset);
    this.torn = null;
    const reason = `Dropped ${segment.size - offset} bytes of a record whose write was cut short.`;
    const note = { runId: null, action: 'audit.repair', resource: segment.month, decision: 'allow', reason };
    await this.append(identity, note);
  }
}
