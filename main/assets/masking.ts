// Only the broker knows the secrets, so it masks a slice at a time and serves others in between.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { maskSpans, merged, type Redactor, type Span } from '../gate/redact';

const SLICE_LENGTH = 48 * 1024;
/** Looked at on both sides of a slice. It is longer than a private key, so a secret that straddles two is seen whole. */
const MARGIN_LENGTH = 16 * 1024;
/** Masking less than this is quicker than a turn of the event loop. */
const TRIFLING_LENGTH = 256;

export async function maskText(redactor: Redactor, text: string): Promise<string> {
  if (text.length < TRIFLING_LENGTH) return redactor.redact(text);
  const spans: Span[] = [];
  for (let start = 0; start < text.length; start += SLICE_LENGTH) {
    await nextTurn();
    const [from, end] = [Math.max(0, start - MARGIN_LENGTH), start + SLICE_LENGTH];
    for (const [first, last] of redactor.find(text.slice(from, end + MARGIN_LENGTH)))
      if (from + last > start && from + first < end) spans.push([from + first, from + last]);
  }
  return maskSpans(text, merged(spans));
}

async function maskFields(redactor: Redactor, value: unknown): Promise<unknown> {
  if (typeof value === 'string') return maskText(redactor, value);
  if (typeof value !== 'object' || value === null) return value;
  const entries: [string, unknown][] = [];
  for (const [name, field] of Object.entries(value) as [string, unknown][]) {
    const isTag = typeof field === 'string' && (name === 'type' || name === 'role');
    entries.push([name, isTag ? field : await maskFields(redactor, field)]);
  }
  return Array.isArray(value) ? entries.map(([, field]) => field) : Object.fromEntries(entries);
}

/** Field by field, before Markdown's escapes could hide a secret from the mask. */
export async function maskData<Value>(redactor: Redactor, data: Value): Promise<Value> {
  await nextTurn();
  return (await maskFields(redactor, data)) as Value;
}
