import { isAscii } from 'node:buffer';
import type { Pairs } from '../store/postings';

/** Trigrams are hashed to this many bits, so that their table stays in the processor's cache. */
export const GRAM_BITS = 18;

const upperCase = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 97 && byte <= 122 ? byte - 32 : byte));
/** For each key, the turn of the last text that had it. */
const lastSeen = new Uint16Array(1 << GRAM_BITS);
let turn = 0;

/** Letters that ripgrep takes for the same, in any script, become the same bytes. ASCII is left to `upperCase`. */
function folded(text: Buffer): Buffer {
  return isAscii(text) ? text : Buffer.from(text.toString().toLowerCase().toUpperCase());
}

/** The last three bytes are in the top of `window`. */
function keyOf(window: number): number {
  return Math.imul(window >>> 8, 0x9e3779b1) >>> (32 - GRAM_BITS);
}

/** Adds each different trigram of the text, with `value`. */
export function collectGrams(text: Buffer, value: number, into: Pairs): void {
  if (turn === 0xffff) lastSeen.fill((turn = 0));
  const [bytes, ownTurn, { keys }] = [folded(text), ++turn, into];
  let [window, length] = [0, into.length];
  for (let at = 0; at < bytes.length; at++) {
    window = (window >>> 8) | (upperCase[bytes[at]!]! << 24);
    const key = keyOf(window);
    if (lastSeen[key] === ownTurn) continue;
    lastSeen[key] = ownTurn;
    keys[length++] = key;
  }
  into.values.fill(value, into.length, length);
  into.length = length;
}

/** The trigrams of every text that holds this one, in whatever case. */
export function gramsOf(text: string): number[] {
  let window = 0;
  const keys = Array.from(folded(Buffer.from(text)), (byte) =>
    keyOf((window = (window >>> 8) | (upperCase[byte]! << 24))),
  );
  return [...new Set(keys.slice(2))];
}
