import type { FileEntry } from '../catalog/entry';
import { countOfPosting, packPosting } from '../store/word-counts';
import type { View } from '../view';
import { rarity } from './evidence';
import type { Patience } from './patience';
import { keysOf, type Term } from './request';
import { forEachWord } from './words';

/** BM25's k1 and b. */
const SATURATION = 2;
const LENGTH_PENALTY = 0.75;
/** About a tenth of a second. Only a long text on a huge project comes to it, and loses its lightest words. */
const MAX_POSTINGS = 200_000;
/** Once rarer words have found this many files, a commoner one only adds to those. */
const MAX_SCORED_FILES = 5000;
/** So that a busy machine does not change a small project's answer. */
const ALWAYS_READ_FILES = 100;

export interface WordScores {
  /** By path. */
  scores: Map<string, number>;
  /** Those that were looked up and found, each weighted by its rarity too. */
  terms: Map<number, Term>;
}

interface Postings {
  term: Term;
  files: FileEntry[];
  counts: number[];
}

interface Counts {
  postings: Map<number, [FileEntry, number][]>;
  lengths: Map<FileEntry, number>;
}

/** Where time may run out, those whose paths have a weighty word come first. */
async function likeliestFirst(files: FileEntry[], terms: Term[], patience: Patience): Promise<FileEntry[]> {
  if (!patience.isLimited) return files;
  const weights = new Map(terms.map(({ key, weight }) => [key, weight]));
  const weighed: [FileEntry, number][] = [];
  for (const file of files) {
    weighed.push([file, [...new Set(keysOf(file.path))].reduce((sum, key) => sum + (weights.get(key) ?? 0), 0)]);
    if (weighed.length % 1000 === 0) await patience.giveWay();
  }
  return weighed.sort(([, one], [, other]) => other - one).map(([file]) => file);
}

/** What postings would say of the files that have none. */
async function countPending(view: View, terms: Term[], patience: Patience): Promise<Counts> {
  const postings = new Map(terms.map(({ key }) => [key, [] as [FileEntry, number][]]));
  const lengths = new Map<FileEntry, number>();
  for (const file of await likeliestFirst(view.pending, terms, patience)) {
    if (patience.isOver && lengths.size >= ALWAYS_READ_FILES) break;
    const counts = new Map<number, number>();
    let length = 0;
    forEachWord(view.read(file) ?? Buffer.alloc(0), (key) => {
      length++;
      if (postings.has(key)) counts.set(key, (counts.get(key) ?? 0) + 1);
    });
    lengths.set(file, length);
    for (const [key, count] of counts) postings.get(key)?.push([file, countOfPosting(packPosting(0, count))]);
    await patience.giveWay();
  }
  return { postings, lengths };
}

async function lookUp(view: View, terms: Term[], pending: Counts, patience: Patience): Promise<Postings[]> {
  // A long word is likely to be rare, and so says more for less.
  const worth = ({ weight, word }: Term): number => weight * Buffer.byteLength(word);
  const found: Postings[] = [];
  let read = 0;
  for (const term of terms.toSorted((one, other) => worth(other) - worth(one))) {
    const [files, counts] = [[] as FileEntry[], [] as number[]];
    const take = (file: FileEntry, count: number): void => void (files.push(file), counts.push(count));
    // A file that was indexed meanwhile has a new entry, which the postings hold.
    for (const [file, count] of pending.postings.get(term.key) ?? [])
      if (view.get(file.path) === file) take(file, count);
    view.forEachFileWithWord(term.key, take);
    if (files.length > 0) found.push({ term, files, counts });
    if ((read += files.length) > MAX_POSTINGS) break;
    await patience.giveWay();
  }
  return found;
}

const knownTotals = new WeakMap<readonly FileEntry[], { files: number; words: number }>();

/** Of the files that have words. */
function totalsOf({ files }: View, { lengths }: Counts): { fileCount: number; meanLength: number } {
  let indexed = knownTotals.get(files);
  if (!indexed) {
    knownTotals.set(files, (indexed = { files: 0, words: 0 }));
    for (const { words } of files) {
      indexed.files += Math.sign(words);
      indexed.words += words;
    }
  }
  const others = [...lengths.values()].filter((length) => length > 0);
  const fileCount = indexed.files + others.length;
  return { fileCount, meanLength: others.reduce((sum, length) => sum + length, indexed.words) / fileCount };
}

export async function scoreWords(view: View, terms: Term[], patience: Patience): Promise<WordScores> {
  const pending = await countPending(view, terms, patience);
  const postings = await lookUp(view, terms, pending, patience);
  const { fileCount, meanLength } = totalsOf(view, pending);
  const found: WordScores = { scores: new Map(), terms: new Map() };
  for (const { term, files, counts } of postings.sort((one, other) => one.files.length - other.files.length)) {
    const weight = term.weight * rarity(files.length, Math.max(fileCount, files.length));
    const admits = found.scores.size < MAX_SCORED_FILES;
    found.terms.set(term.key, { ...term, weight });
    files.forEach((file, place) => {
      const score = found.scores.get(file.path);
      if (score === undefined && !admits) return;
      const [count, length] = [counts[place] ?? 0, file.words || (pending.lengths.get(file) ?? 0)];
      const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * length) / meanLength);
      found.scores.set(file.path, (score ?? 0) + (weight * count) / (count + damping));
    });
    await patience.giveWay();
  }
  return found;
}
