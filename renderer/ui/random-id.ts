/** Not `randomUUID`, which a page served over plain HTTP from another machine lacks. */
export function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
