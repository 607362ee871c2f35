import { hash } from 'node:crypto';
import type { AuditRecord } from '@shared/domain/audit';

/** The end of a chain, which the next record continues. */
export type Head = Pick<AuditRecord, 'seq' | 'hash'>;

export const origin: Head = { seq: 0, hash: '0'.repeat(64) };

/** The contract fixes this order. */
const hashedFields = [
  ...(['seq', 'ts', 'tenant', 'user', 'role', 'runId'] as const),
  ...(['action', 'resource', 'decision', 'reason', 'prevHash'] as const),
];
const storedFields = [...hashedFields, 'hash'] as const;

function digest(fields: Omit<AuditRecord, 'hash'>): string {
  return hash('sha256', JSON.stringify(hashedFields.map((name) => fields[name])));
}

export function seal(head: Head, content: Omit<AuditRecord, 'seq' | 'prevHash' | 'hash'>): AuditRecord {
  const fields = { ...content, seq: head.seq + 1, prevHash: head.hash };
  return { ...fields, hash: digest(fields) };
}

export function toLine(record: AuditRecord): string {
  return JSON.stringify(record, [...storedFields]);
}

export function parseObject(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text)) as Record<string, unknown>;
  } catch {
    return {};
  }
}

/** Null for a line that has not the shape of a record. */
export function fromLine(line: string): AuditRecord | null {
  const value = parseObject(line);
  const fits = (name: string): boolean =>
    name === 'seq'
      ? Number.isSafeInteger(value.seq)
      : typeof value[name] === 'string' || (name === 'runId' && value.runId === null);
  return storedFields.every(fits) ? (value as AuditRecord) : null;
}

/** The line is compared too, because an added or a doubled field would leave the hash as it is. */
export function isSealed(record: AuditRecord, line: string): boolean {
  return record.hash === digest(record) && line === toLine(record);
}
