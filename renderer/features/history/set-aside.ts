import type { Entry } from '../conversation/entries';

/**
 * The entries that the model no longer knows of. Read from the end, a rewind skips back to its checkpoint. A rewind
 * that lies in the skipped stretch has been undone, and so skips nothing.
 */
export function setAsideEntries(entries: readonly Entry[]): Set<Entry> {
  const setAside = new Set<Entry>();
  let skippingTo: number | null = null;
  for (const entry of entries.toReversed()) {
    if (entry.kind === 'checkpoint' && entry.checkpoint.number === skippingTo) skippingTo = null;
    if (skippingTo !== null) setAside.add(entry);
    else if (entry.kind === 'rewound') skippingTo = entry.to;
  }
  return setAside;
}
