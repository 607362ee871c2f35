/** Cuts on code points, because providers reject half a surrogate pair. */
export function clipEnd(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** Keeps the start and the end, where a command's output has what matters, and says how much is left out. */
export function clipMiddle(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const headLength = Math.floor(maxLength / 3);
  const [head, tail] = [text.slice(0, headLength), text.slice(headLength - maxLength)];
  return `${head}\n[… ${text.length - maxLength} characters left out …]\n${tail}`.toWellFormed();
}
