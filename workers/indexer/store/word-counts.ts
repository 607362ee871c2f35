// A word's posting holds the file's place in its segment and, in the four bits below it, how often the file has the word.

const COUNT_BITS = 4;
/** Further copies of a word say less and less about a file. */
const countsByLevel = [1, 2, 3, 4, 5, 6, 7, 8, 11, 16, 24, 40, 64, 128, 256, 512];
const levelsByCount = Uint8Array.from({ length: 513 }, (_, count) =>
  Math.max(
    0,
    countsByLevel.findLastIndex((least) => least <= count),
  ),
);

export const MAX_SEGMENT_FILES = 1 << (16 - COUNT_BITS);

export function packPosting(file: number, count: number): number {
  return (file << COUNT_BITS) | levelsByCount[Math.min(count, 512)]!;
}

export function fileOfPosting(posting: number): number {
  return posting >>> COUNT_BITS;
}

export function countOfPosting(posting: number): number {
  return countsByLevel[posting & ((1 << COUNT_BITS) - 1)]!;
}
