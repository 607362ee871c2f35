// SKELETON
/** Raise it whenever a text's keys change. Every text index is then built again. */
export const WORDS_VERSION = 1;
export const WORD_KEY_BITS = 30;

/** Calls `take` with a well-mixed key of `WORD_KEY_BITS` for each word of some UTF-8. It runs on every byte of the project. */
export function forEachWord(text: Uint8Array, take: (key: number) => void): void {
  let [hash, length] = [0, 0];
  for (let at = 0; at <= text.length; at++) {
    const letter = (text[at] ?? 0) | 32;
    if (letter >= 97 && letter <= 122) {
      hash = Math.imul(hash ^ letter, 0x9e3779b1);
      length++;
    } else if (length > 0) {
      if (length > 1) take(Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 2);
      hash = length = 0;
    }
  }
}
