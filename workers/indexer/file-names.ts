import { setImmediate } from 'node:timers/promises';
import type { FoundFile } from '@shared/domain/search';
import type { FileEntry } from './catalog/entry';
import type { View } from './view';

/** What a matched character earns. A run is worth a little more than a jump to the next word. */
const POINTS = { partStart: 10, run: 9, wordStart: 8, stemEnd: 4, wordEnd: 2, jump: -4 };
/** For each end of a query's word that lies in the file's name. */
const NAME_POINTS = 6;
/** A few milliseconds of packing, between which other queries are answered. */
const FILES_AT_ONCE = 4096;
const NO_MATCH = -(2 ** 28);
/** Above the length of any path, so that length only breaks ties. */
const POINT_WEIGHT = 8192;
const [SLASH, DOT] = [47, 46];
const [SEPARATOR, LOWER, UPPER, DIGIT] = [1, 2, 3, 4];
const accents = /[\u0300-\u036f]/g;

/** By UTF-16 unit, and filled as units are met. */
const kinds = new Uint8Array(65_536);
const folded = new Uint16Array(65_536);

/** Case and accents are dropped, which also makes composed and decomposed names the same. */
function learn(unit: number): number {
  const character = String.fromCharCode(unit);
  const plain = character.toUpperCase().toLowerCase().normalize('NFD').replace(accents, '');
  folded[unit] = plain.length === 1 ? plain.charCodeAt(0) : unit;
  if (/[\p{P}\p{S}\s]/u.test(character)) return (kinds[unit] = SEPARATOR);
  return (kinds[unit] = /\p{Lu}/u.test(character) ? UPPER : /\d/.test(character) ? DIGIT : LOWER);
}

/** Every name, and each folder once for the files that follow it. File `n` has the pieces `2n` and `2n + 1`. */
class PackedPaths {
  readonly units: Uint16Array;
  /** What a unit earns as the start of something, and as the end of a query's word. */
  readonly startPoints: Uint8Array;
  readonly endPoints: Uint8Array;
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** A bit for each unit of a piece, modulo 32. */
  readonly masks: Int32Array;
  /** The same for the units that start a word, filled for names. */
  readonly startMasks: Int32Array;
  private size = 0;
  private folder: string | null = null;

  private constructor(files: readonly FileEntry[]) {
    // Memory that is never written is never taken.
    const room = files.reduce((sum, { path }) => sum + path.length + 2, 0);
    this.units = new Uint16Array(room);
    this.startPoints = new Uint8Array(room);
    this.endPoints = new Uint8Array(room);
    this.starts = new Int32Array(2 * files.length);
    this.ends = new Int32Array(2 * files.length);
    this.masks = new Int32Array(2 * files.length);
    this.startMasks = new Int32Array(2 * files.length);
  }

  static async of(files: readonly FileEntry[]): Promise<PackedPaths> {
    const packed = new PackedPaths(files);
    for (let file = 0; file < files.length; file++) {
      if (file % FILES_AT_ONCE === FILES_AT_ONCE - 1) await setImmediate();
      packed.addFile(file, (files[file] as FileEntry).path);
    }
    return packed;
  }

  private addFile(file: number, path: string): void {
    const nameStart = path.lastIndexOf('/') + 1;
    if (this.folder?.length === nameStart && path.startsWith(this.folder)) this.repeatFolder(2 * file);
    else this.add(2 * file, (this.folder = path.slice(0, nameStart)), 0);
    this.add(2 * file + 1, path, nameStart);
  }

  private repeatFolder(piece: number): void {
    this.starts[piece] = this.starts[piece - 2] as number;
    this.ends[piece] = this.ends[piece - 2] as number;
    this.masks[piece] = this.masks[piece - 2] as number;
  }

  private add(piece: number, text: string, from: number): void {
    const { units, startPoints, endPoints } = this;
    // One unit is left free, so that no run goes on from the piece before.
    let at = (this.starts[piece] = this.size + 1);
    let [mask, startMask] = [0, 0];
    for (let index = from, before = SLASH, kindBefore = SEPARATOR; index < text.length; index++, at++) {
      const unit = text.charCodeAt(index);
      const kind = kinds[unit] || learn(unit);
      const isBreak = kind !== kindBefore && !(kind === LOWER && kindBefore === UPPER);
      if (before === SLASH) startPoints[at] = POINTS.partStart;
      else if (isBreak && kind !== SEPARATOR) startPoints[at] = POINTS.wordStart;
      if (isBreak) endPoints[at - 1] = unit === DOT || unit === SLASH ? POINTS.stemEnd : POINTS.wordEnd;
      const bit = 1 << (units[at] = folded[unit] as number);
      mask |= bit;
      if (startPoints[at]) startMask |= bit;
      before = unit;
      kindBefore = kind;
    }
    endPoints[at - 1] = POINTS.stemEnd;
    this.ends[piece] = this.size = at;
    this.masks[piece] = mask;
    this.startMasks[piece] = startMask;
  }
}

interface Word {
  firstUnit: number;
  mask: number;
  lastSlot: number;
  /** The most that it can earn after its first unit. */
  restPoints: number;
}

type Trails = Record<'best' | 'latest', number[][]>;

function extendTrails({ best, latest }: Trails, slot: number, at: number, isRun: boolean, isBest: boolean): void {
  const trail = (latest[slot] = [...((isRun ? latest : best)[slot - 1] ?? []), at]);
  if (isBest) best[slot] = trail;
}

/**
 * Finds the best places for a query's characters in one pass over a path. Each word has a slot that stands for "nothing
 * matched yet", and then one for each of its units.
 */
class Matcher {
  readonly mask: number = 0;
  /** For each slot: the best score for its word up to it. */
  readonly best: Int32Array;
  readonly blank: Int32Array;
  /** The score and the place of each slot's latest match, from which a run can go on. */
  private readonly latest: Int32Array;
  private readonly latestAt: Int32Array;
  /** The last slot that wants a unit, and for each slot the one before it that wants the same; 0 for none. */
  private readonly slotOfUnit = new Uint16Array(65_536);
  private readonly earlierSlot: Uint16Array;
  private readonly jumpPoints: Int32Array;
  private readonly namePoints: Uint8Array;
  private readonly endsWord: Uint8Array;
  private readonly words: Word[] = [];
  /** The places behind `best` and `latest`, kept only for the files that are shown. */
  private trails: Trails | null = null;

  constructor(
    private readonly paths: PackedPaths,
    words: string[],
  ) {
    const size = words.reduce((sum, { length }) => sum + length + 1, 0);
    this.best = new Int32Array(size);
    this.blank = new Int32Array(size).fill(NO_MATCH);
    this.latest = new Int32Array(size);
    this.latestAt = new Int32Array(size).fill(-1);
    this.earlierSlot = new Uint16Array(size);
    this.jumpPoints = new Int32Array(size);
    this.namePoints = new Uint8Array(size);
    this.endsWord = new Uint8Array(size);
    let slot = 0;
    for (const word of words) {
      this.blank[slot++] = 0;
      let mask = 0;
      for (let index = 0; index < word.length; index++, slot++) {
        const typed = word.charCodeAt(index);
        learn(typed);
        const unit = folded[typed] as number;
        const isSecondHalf = unit >= 0xdc00 && unit <= 0xdfff;
        this.jumpPoints[slot] = isSecondHalf ? NO_MATCH : index === 0 ? 0 : POINTS.jump;
        this.namePoints[slot] = NAME_POINTS * (Number(index === 0) + Number(index === word.length - 1));
        this.earlierSlot[slot] = this.slotOfUnit[unit] as number;
        this.slotOfUnit[unit] = slot;
        mask |= 1 << unit;
      }
      this.endsWord[slot - 1] = 1;
      this.mask |= mask;
      const restPoints = POINTS.run * (word.length - 1) + POINTS.stemEnd + NAME_POINTS;
      this.words.push({ firstUnit: folded[word.charCodeAt(0)] as number, mask, lastSlot: slot - 1, restPoints });
    }
  }

  /** No less than the file's score, from its masks alone: most files of a short query are never read. */
  ceiling(file: number): number {
    const { units, starts, masks, startMasks } = this.paths;
    const name = 2 * file + 1;
    let sum = 0;
    for (const { firstUnit, mask, restPoints } of this.words) {
      const asWordStart = (((startMasks[name] as number) >>> firstUnit) & 1) * POINTS.wordStart;
      const start = units[starts[name] as number] === firstUnit ? POINTS.partStart : asWordStart;
      const fromName = ((masks[name] as number) & mask) === mask ? start + NAME_POINTS : NO_MATCH;
      const fromFolder = (masks[name - 1] as number) & (1 << firstUnit) ? POINTS.partStart : NO_MATCH;
      sum = Math.max(NO_MATCH, sum + Math.max(fromName, fromFolder) + restPoints);
    }
    return sum;
  }

  /** Goes on from `best` through one piece. */
  read(piece: number): void {
    const { units, startPoints, endPoints, starts, ends } = this.paths;
    const { best, latest, latestAt, slotOfUnit, earlierSlot, jumpPoints, namePoints, endsWord, trails } = this;
    const inName = piece & 1;
    for (let at = starts[piece] as number, end = ends[piece] as number; at < end; at++) {
      for (let slot = slotOfUnit[units[at] as number] as number; slot > 0; slot = earlierSlot[slot] as number) {
        const before = best[slot - 1] as number;
        if (before === NO_MATCH) continue;
        const byJump = before + (jumpPoints[slot] as number) + (startPoints[at] as number);
        // Every operation runs for a one-letter query too: one that the engine first meets later undoes its optimising.
        const ifRun = (latest[slot - 1] as number) + POINTS.run;
        const byRun = latestAt[slot - 1] === at - 1 ? ifRun : NO_MATCH;
        const extra = inName * (namePoints[slot] as number) + (endsWord[slot] as number) * (endPoints[at] as number);
        const score = Math.max(byJump, byRun) + extra;
        const isBest = score > (best[slot] as number);
        latest[slot] = score;
        latestAt[slot] = at;
        if (isBest) best[slot] = score;
        if (trails) extendTrails(trails, slot, at, byRun >= byJump, isBest);
      }
    }
  }

  /** Far below 0 unless every word has matched. */
  get score(): number {
    let sum = 0;
    for (const { lastSlot } of this.words) sum = Math.max(NO_MATCH, sum + (this.best[lastSlot] as number));
    return sum;
  }

  positionsIn(file: number): number[] {
    const trails: Trails = (this.trails = { best: [], latest: [] });
    this.best.set(this.blank);
    this.latestAt.fill(-1);
    this.read(2 * file);
    this.read(2 * file + 1);
    const { starts, ends } = this.paths;
    const [folderStart = 0, nameStart = 0] = starts.subarray(2 * file);
    const folderLength = (ends[2 * file] as number) - folderStart;
    const places = new Set(this.words.flatMap(({ lastSlot }) => trails.best[lastSlot] ?? []));
    return [...places]
      .map((at) => (at < nameStart ? at - folderStart : at - nameStart + folderLength))
      .sort((one, other) => one - other);
  }
}

const packs = new WeakMap<readonly FileEntry[], Promise<PackedPaths>>();

/** For so few numbers, this is faster than `set`. */
function copy(from: Int32Array, to: Int32Array): void {
  for (let slot = 0; slot < from.length; slot++) to[slot] = from[slot] as number;
}

function wordsOf(query: string): string[] {
  const words = query.normalize().replace(accents, '').replaceAll('\\', '/').split(/\s+/);
  return [...new Set(words.map((word) => word.replace(/^\.\//, '')))].filter(Boolean);
}

/** Each word's characters must be in the path in their order, and the words in any. Of equals, shorter paths come first. */
function rankPaths(paths: PackedPaths, files: readonly FileEntry[], query: string, limit: number): FoundFile[] {
  const { starts, ends, masks } = paths;
  const words = wordsOf(query);
  const typedLength = words.join('').length;
  const matcher = new Matcher(paths, words);
  const { best, mask } = matcher;
  const afterFolder = best.slice();
  const top: { file: number; rank: number }[] = [];
  for (let file = 0, readFolder = -1, rankToBeat = (NO_MATCH / 2) * POINT_WEIGHT; file < files.length; file++) {
    const folder = 2 * file;
    const name = folder + 1;
    if ((((masks[folder] as number) | (masks[name] as number)) & mask) !== mask) continue;
    const length =
      (ends[folder] as number) - (starts[folder] as number) + (ends[name] as number) - (starts[name] as number);
    // The first test bounds the work that a long query can cause.
    if (length < typedLength || matcher.ceiling(file) * POINT_WEIGHT - length <= rankToBeat) continue;
    if (starts[folder] === readFolder) copy(afterFolder, best);
    else {
      readFolder = starts[folder] as number;
      copy(matcher.blank, best);
      if ((masks[folder] as number) & mask) matcher.read(folder);
      copy(best, afterFolder);
    }
    if ((masks[name] as number) & mask) matcher.read(name);
    const rank = matcher.score * POINT_WEIGHT - length;
    if (rank <= rankToBeat) continue;
    top.splice(top.findLastIndex((other) => other.rank >= rank) + 1, 0, { file, rank });
    if (top.length > limit) top.pop();
    if (top.length === limit) rankToBeat = top.at(-1)?.rank ?? Infinity;
  }
  return top.map(({ file }) => ({ path: (files[file] as FileEntry).path, positions: matcher.positionsIn(file) }));
}

export async function findFiles({ files }: Pick<View, 'files'>, query: string, limit: number): Promise<FoundFile[]> {
  const packing = packs.get(files) ?? PackedPaths.of(files);
  packs.set(files, packing);
  return rankPaths(await packing, files, query, limit);
}
