import type { Review } from '@shared/domain/review';

const kinds = ['sideEffects', 'openProblems', 'manualChecks'] as const;

/** What the reviewer said that belongs to no one line, without the lists that are empty. */
export function notesOf(review: Review | null): { kind: (typeof kinds)[number]; items: string[] }[] {
  return kinds.map((kind) => ({ kind, items: review?.[kind] ?? [] })).filter(({ items }) => items.length > 0);
}
