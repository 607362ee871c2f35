import { isAscii } from 'node:buffer';
import type { Pairs } from '../store/postings';

/** Grams are hashed to this many bits, so that their table stays in the processor's cache. */
export const GRAM_BITS = 18;

const upperCase = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 97 && byte <= 122 ? byte - 32 : byte));
const [LETTER, JOINT] = [1, 2];
const kinds = Uint8Array.from(
  { length: 256 },
  (_, byte) => [/[A-Z]/, /[_ .]/].findIndex((kind) => kind.test(String.fromCharCode(byte))) + 1,
);
/** For each key, the turn of the last text that had it. */
const lastSeen = new Uint16Array(1 << GRAM_BITS);
let turn = 0;

/** Letters that ripgrep takes for the same, in any script, become the same bytes. ASCII is left to `upperCase`. */
function folded(text: Buffer): Buffer {
  return isAscii(text) ? text : Buffer.from(text.toString().toLowerCase().toUpperCase());
}

function keyOf(bits: number): number {
  return Math.imul(bits, 0x9e3779b1) >>> (32 - GRAM_BITS);
}

/**
 * Writes the key of each different gram into `keys` from `start`, and returns where they end. The grams are all trigrams,
 * and the seven bytes around each joint between two words. Most large files have every trigram of `schedule_timeout`,
 * from other names, and few have `ule_tim`.
 */
function writeKeys(bytes: Uint8Array, keys: Uint32Array, start: number): number {
  if (turn === 0xffff) lastSeen.fill((turn = 0));
  const ownTurn = ++turn;
  // The last four bytes, the newest on top, and the four before them.
  let [near, far] = [0, 0];
  let end = start;
  for (let at = 0; at < bytes.length; at++) {
    far = (far >>> 8) | (near << 24);
    near = (near >>> 8) | (upperCase[bytes[at]!]! << 24);
    let key = keyOf(near >>> 8);
    if (lastSeen[key] !== ownTurn && at >= 2) lastSeen[(keys[end++] = key)] = ownTurn;
    if (kinds[near & 255] !== JOINT || kinds[far >>> 24] !== LETTER || kinds[(near >>> 8) & 255] !== LETTER) continue;
    key = keyOf(Math.imul(far >>> 8, 0x85ebca6b) ^ near ^ (near >>> 15));
    if (lastSeen[key] !== ownTurn && at >= 6) lastSeen[(keys[end++] = key)] = ownTurn;
  }
  return end;
}

/** Adds each different gram of the text, with `value`. */
export function collectGrams(text: Buffer, value: number, into: Pairs): void {
  const end = writeKeys(folded(text), into.keys, into.length);
  into.values.fill(value, into.length, end);
  into.length = end;
}

/** The grams of every text that holds this one, in whatever case. */
export function gramsOf(text: string): number[] {
  const bytes = folded(Buffer.from(text));
  const keys = new Uint32Array(2 * bytes.length);
  return [...keys.subarray(0, writeKeys(bytes, keys, 0))];
}
