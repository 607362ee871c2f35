/** More names than this no longer read as a sentence. */
const MAX_NAMED = 5;

export function nameSome(names: (string | number)[]): string {
  const more = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
