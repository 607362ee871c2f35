// Posting lists: for each key, the ascending 16-bit values that were added under it. A key's top bits choose its page.
// A page is a row of entries. Each has two varints, the step from the last key and twice the list's length in bytes, and
// then the steps between its values as varints. Where a bitmap is shorter, it takes their place and the length is odd.

/** About 3 KB, so that one read and a short scan find a key. */
const PAIRS_PER_PAGE = 2000;

/** The most that a pair takes, which is when it has a key of its own. */
export const MAX_PAIR_BYTES = 9;

export interface Pages {
  /** A key's page is the key shifted right by this. */
  shift: number;
  bytes: Uint8Array;
  /** Where each page ends in `bytes`. */
  ends: Uint32Array;
}

/** Keys and values, in the order of the values. */
export class Pairs {
  readonly keys: Uint32Array;
  readonly values: Uint16Array;
  length = 0;

  constructor(capacity: number) {
    this.keys = new Uint32Array(capacity);
    this.values = new Uint16Array(capacity);
  }
}

/** One stable pass of a radix sort. */
function distribute(from: Pairs, to: Pairs, shift: number, bits: number): void {
  const { keys, values, length } = from;
  const { keys: toKeys, values: toValues } = to;
  const mask = (1 << bits) - 1;
  const starts = new Uint32Array(mask + 2);
  for (let at = 0; at < length; at++) starts[((keys[at]! >>> shift) & mask) + 1]!++;
  for (let digit = 0; digit <= mask; digit++) starts[digit + 1]! += starts[digit]!;
  for (let at = 0; at < length; at++) {
    const key = keys[at]!;
    const place = starts[(key >>> shift) & mask]!++;
    toKeys[place] = key;
    toValues[place] = values[at]!;
  }
  to.length = length;
}

function writeVarint(bytes: Uint8Array, start: number, value: number): number {
  let at = start;
  let rest = value;
  for (; rest > 127; rest >>>= 7) bytes[at++] = (rest & 127) | 128;
  bytes[at] = rest;
  return at + 1;
}

/** Sorts `pairs`, with the help of `spare`, and writes them to `bytes`. `keyBits` is even, and at most 30. */
export function encodePages(pairs: Pairs, spare: Pairs, keyBits: number, bytes: Uint8Array): Pages {
  distribute(pairs, spare, 0, keyBits / 2);
  distribute(spare, pairs, keyBits / 2, keyBits / 2);
  const { keys, values, length } = pairs;
  const pageBits = Math.max(0, Math.round(Math.log2(length / PAIRS_PER_PAGE)));
  const shift = keyBits - pageBits;
  const ends = new Uint32Array(1 << pageBits);
  let [at, next] = [0, 0];
  for (let page = 0; page < ends.length; page++) {
    for (let lastKey = 0; next < length && keys[next]! >>> shift === page;) {
      const key = keys[next]!;
      let [end, listBytes] = [next, 0];
      for (let last = 0; end < length && keys[end] === key; last = values[end++]!) {
        const step = values[end]! - last;
        listBytes += step < 128 ? 1 : step < 16_384 ? 2 : 3;
      }
      const mapBytes = (values[end - 1]! >>> 3) + 1;
      const isMap = mapBytes < listBytes;
      at = writeVarint(bytes, writeVarint(bytes, at, key - lastKey), isMap ? 2 * mapBytes + 1 : 2 * listBytes);
      if (isMap) {
        bytes.fill(0, at, at + mapBytes);
        for (; next < end; next++) bytes[at + (values[next]! >>> 3)]! |= 1 << (values[next]! & 7);
        at += mapBytes;
      }
      for (let last = 0; next < end; last = values[next++]!) at = writeVarint(bytes, at, values[next]! - last);
      lastKey = key;
    }
    ends[page] = at;
  }
  return { shift, bytes: bytes.subarray(0, at), ends };
}

function valuesOfMap(map: Uint8Array): number[] {
  const values: number[] = [];
  for (let at = 0; at < map.length; at++) {
    for (let bits = map[at]!; bits !== 0; bits &= bits - 1) values.push(8 * at + 31 - Math.clz32(bits & -bits));
  }
  return values;
}

export function findInPage(page: Uint8Array, wanted: number): number[] {
  let at = 0;
  function readVarint(): number {
    let value = 0;
    for (let bits = 0, byte = 128; byte > 127; bits += 7) value |= ((byte = page[at++] ?? 0) & 127) << bits;
    return value;
  }
  const values: number[] = [];
  for (let key = -1; key < wanted && at < page.length;) {
    key = Math.max(key, 0) + readVarint();
    const form = readVarint();
    const end = at + (form >>> 1);
    if (key === wanted && form & 1) return valuesOfMap(page.subarray(at, end));
    if (key === wanted) for (let value = 0; at < end;) values.push((value += readVarint()));
    at = end;
  }
  return values;
}
