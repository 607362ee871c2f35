/**
 * Several times the deepest schema or syntax tree that users bring, and a fraction of what overflows the stack of
 * `JSON.stringify`, of a reviver or of a validator. `JSON.parse` alone reads any depth.
 */
export const MAX_JSON_DEPTH = 500;
export const TOO_DEEP = `it is nested more than ${MAX_JSON_DEPTH} levels deep`;

export function isTooDeep(value: unknown, levelsLeft = MAX_JSON_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  const members: unknown[] = Array.isArray(value) ? value : Object.values(value);
  return levelsLeft === 0 || members.some((member) => isTooDeep(member, levelsLeft - 1));
}
