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
const MAX_POSTINGS = 400_000;

export interface WordScores {
  /** By path. */
  scores: Map<string, number>;
  /** Those that were looked up and found, each weighted by its rarity too. */
  terms: Map<number, Term>;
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
    if (patience.isOver) break;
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

export async function scoreWords(view: View, terms: Term[], patience: Patience): Promise<WordScores> {
  const pending = await countPending(view, terms, patience);
  const lengthOf = (file: FileEntry): number => file.words || (pending.lengths.get(file) ?? 0);
  let [fileCount, wordCount] = [0, 0];
  for (const file of view.files) {
    wordCount += lengthOf(file);
    if (lengthOf(file) > 0) fileCount++;
  }

  const found: WordScores = { scores: new Map(), terms: new Map() };
  let postingsRead = 0;
  for (const term of terms) {
    if (postingsRead > MAX_POSTINGS) break;
    // A file that was indexed meanwhile has a new entry, which the postings hold.
    const postings = (pending.postings.get(term.key) ?? []).filter(([file]) => view.get(file.path) === file);
    view.forEachFileWithWord(term.key, (file, count) => postings.push([file, count]));
    if (postings.length === 0) continue;
    postingsRead += postings.length;
    const weight = term.weight * rarity(postings.length, Math.max(fileCount, postings.length));
    found.terms.set(term.key, { ...term, weight });
    for (const [file, count] of postings) {
      const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * lengthOf(file) * fileCount) / wordCount);
      found.scores.set(file.path, (found.scores.get(file.path) ?? 0) + (weight * count) / (count + damping));
    }
    await patience.giveWay();
  }
  return found;
}
