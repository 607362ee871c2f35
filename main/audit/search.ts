import type { AuditFilter, AuditRecord } from '@shared/domain/audit';
import { kindOfAction } from '@shared/domain/audit-terms';
import { PAGE_BYTES, PAGE_ROWS } from '../store/paging';
import { linesBackwards, type Segment } from './files';
import { fromLine } from './record';

function matches(record: AuditRecord, { kind, decision, action = '', user, task = '', text }: AuditFilter): boolean {
  const words = (): string => [record.user, record.action, record.resource, record.reason].join('\n').toLowerCase();
  return (
    (!kind || kindOfAction(record.action) === kind) &&
    (!decision || record.decision === decision) &&
    (!user || record.user === user) &&
    record.action.startsWith(action) &&
    (record.runId ?? '').startsWith(task) &&
    (!text || words().includes(text.toLowerCase()))
  );
}

/** Newest first, each with the place where it begins. A line that is no record is left to `verifyChain`. */
export async function* findRecords(
  segments: Segment[],
  filter: AuditFilter,
): AsyncGenerator<{ record: AuditRecord; place: string; bytes: number }> {
  const wanted = { ...filter, task: filter.task?.toLowerCase() ?? '' };
  for await (const { text, segment, offset } of linesBackwards(segments)) {
    // Parsing is most of the cost, and few lines belong to any one task.
    const record = text.includes(wanted.task) ? fromLine(text) : null;
    if (record && matches(record, wanted))
      yield { record, place: `${segment.month}:${offset}`, bytes: Buffer.byteLength(text) };
  }
}

function before(segments: Segment[], place: string): Segment[] {
  const [month = '', offset] = place.split(':');
  return segments
    .filter((segment) => segment.month <= month)
    .map((segment) =>
      segment.month === month ? { ...segment, size: Math.min(segment.size, Number(offset)) } : segment,
    );
}

/** The cursor is a place in a file and not a `seq`, so a page costs the same anywhere, also in a reordered log. */
export async function listRecords(
  segments: Segment[],
  { cursor, limit = PAGE_ROWS, ...filter }: AuditFilter & { cursor?: string; limit?: number },
): Promise<{ records: AuditRecord[]; next: string | null }> {
  const records: AuditRecord[] = [];
  let pageBytes = 0;
  let next: string | null = null;
  for await (const { record, place, bytes } of findRecords(cursor ? before(segments, cursor) : segments, filter)) {
    pageBytes += bytes;
    if (next !== null && (records.length >= limit || pageBytes > PAGE_BYTES)) return { records, next };
    records.push(record);
    next = place;
  }
  return { records, next: null };
}
