import { setImmediate } from 'node:timers/promises';
import type { FileEntry } from '../catalog/entry';
import { holding } from '../text/gram-query';
import type { View } from '../view';
import { isParsedOnDemand, parseOnDemand } from './on-demand';
import { Fit, Grade, gradeOf, rankOf } from './order';
import { NameFilter, unpack } from './packing';
import type { ParsedSymbol } from './parsed';
import { caseMarkOf, hashTermOf, NAME_END, stemOf, wordTermsOf } from './terms';
import { worthParsing } from './worth-parsing';

/** Up to this many files that the store lacks are read without asking the trigrams. */
const FEW_FILES = 200;
/** A query on a large tree that is still being parsed needs little more, once the store has filled its results. */
const EFFORT_WHEN_FILLED = 1 / 8;
/** Each is a few milliseconds. */
const MAX_TERMS = { whole: 3000, begun: 1000 };
/** Up to here, asking the trigrams costs next to nothing. */
const SMALL_PROJECT_FILES = 2000;
const OUTLINES_BETWEEN_PAUSES = 200;
/** Of packed outlines; ten kilobytes take about a millisecond. */
const MAX_GUESSED_BYTES = { forMore: 96 * 1024, inVain: 256 * 1024 };
/** Reading an outline costs as much as unpacking this many bytes. */
const OUTLINE_BYTES = 300;

export interface Found {
  symbol: ParsedSymbol;
  path: string;
  rank: number;
}

/** A file that has a symbol of this rank, if its term is to be believed. */
interface Lead {
  file: FileEntry;
  rank: number;
}

/** One search for a name, through the likeliest files first. */
export class Lookup {
  private found: Found[] = [];
  private readonly seen = new Set<FileEntry>();
  private readonly filter: NameFilter;

  constructor(
    private readonly view: View,
    private readonly query: string,
    private readonly limit: number,
    /** The worst fit that is taken. */
    private readonly loosest: number,
    private readonly parent?: string,
  ) {
    this.filter = new NameFilter(query);
  }

  async run(): Promise<Found[]> {
    const { symbols, files } = this.view;
    const lacking = await symbols.lacking(files);
    if (!symbols.isEmpty) await this.searchStored();
    await this.searchUnstored(lacking);
    return this.best();
  }

  private async searchStored(): Promise<void> {
    const { view, query } = this;
    const stem = stemOf(query);
    await this.follow(this.leadsBetween(stem + NAME_END, `${stem}${NAME_END}~`, MAX_TERMS.whole));
    if (this.canGain(Fit.exact)) await this.guess(this.filesMatching(`"${hashTermOf(query)}"`), Infinity);
    if (this.canGain(Fit.start)) await this.follow(this.leadsBetween(`${stem}0`, `${stem}\uffff`, MAX_TERMS.begun));
    const words = wordTermsOf(query).map((term) => `"${term}"`);
    if (this.canGain(Fit.inside) && words.length > 0) await this.guess(this.filesMatching(`${words.join(' ')}*`));
    // What begins in the middle of a word has no term.
    const isWorthIt = this.found.length === 0 || view.files.length < SMALL_PROJECT_FILES;
    if (this.canGain(Fit.inside) && isWorthIt) await this.guess(view.candidates(holding(query)));
  }

  private fitOf(name: string): number {
    if (name === this.query) return Fit.exact;
    if (name.search(this.filter.inName) > 0) return Fit.inside;
    return name.length === this.query.length ? Fit.otherCase : Fit.start;
  }

  private best(): Found[] {
    this.found.sort(
      (one, other) =>
        one.rank - other.rank ||
        (one.path === other.path ? one.symbol.line - other.symbol.line : one.path < other.path ? -1 : 1),
    );
    return (this.found = this.found.slice(0, this.limit));
  }

  /** The rank that a symbol must have to be among the results. */
  private get bar(): number {
    return this.found.length < this.limit ? Infinity : (this.best().at(-1)?.rank ?? -1);
  }

  private canGain(fit: number): boolean {
    return fit <= this.loosest && rankOf(fit, Grade.exported, '', 0) < this.bar;
  }

  private take(file: FileEntry, packed: Uint8Array): void {
    if (this.seen.has(file)) return;
    this.seen.add(file);
    const { path } = file;
    for (const symbol of unpack(packed, this.filter).symbols) {
      const fit = this.fitOf(symbol.name);
      if (fit > this.loosest || (this.parent !== undefined && symbol.parent !== this.parent)) continue;
      this.found.push({ symbol, path, rank: rankOf(fit, gradeOf(symbol), path, symbol.name.length) });
    }
  }

  /** Returns the cost in bytes. */
  private async takeStored(file: FileEntry): Promise<number> {
    const packed = this.seen.has(file) ? null : await this.view.symbols.outline(file);
    if (packed) this.take(file, packed);
    return packed ? packed.length + OUTLINE_BYTES : 0;
  }

  private filesMatching(terms: string): FileEntry[] {
    const { symbols } = this.view;
    return symbols.tables.matching(terms, MAX_TERMS.begun).flatMap((id) => symbols.filesWith(id, this.view));
  }

  private leadsBetween(first: string, last: string, limit: number): Lead[] {
    const { view, query } = this;
    const withParent = this.parent === undefined ? null : new Set(view.candidates(holding(this.parent)));
    const [stemLength, caseMark] = [stemOf(query).length, caseMarkOf(query)];
    return view.symbols.tables.termsBetween(first, last, limit).flatMap(([term, id]) => {
      const end = term.indexOf(NAME_END);
      const fit = end > stemLength ? Fit.start : term.slice(end + 2) === caseMark ? Fit.exact : Fit.otherCase;
      const files = fit <= this.loosest ? view.symbols.filesWith(id, view) : [];
      return files
        .filter((file) => withParent?.has(file) ?? true)
        .map((file) => ({ file, rank: rankOf(fit, Number(term[end + 1]), file.path, end) }));
    });
  }

  private async follow(leads: Lead[]): Promise<void> {
    leads.sort((one, other) => one.rank - other.rank || (one.file.path < other.file.path ? -1 : 1));
    for (const [place, { file, rank }] of leads.entries()) {
      const { bar } = this;
      // Of equals the first paths win, and those have been taken by now.
      if (rank > bar || (rank === bar && file.path > (this.found.at(-1)?.path ?? ''))) return;
      if ((place + 1) % OUTLINES_BETWEEN_PAUSES === 0) await setImmediate();
      await this.takeStored(file);
    }
  }

  /** Looks into as many of the files as is quick, and into more while nothing is found. */
  private async guess(files: FileEntry[], maxBytesInVain = MAX_GUESSED_BYTES.inVain): Promise<void> {
    let bytes = 0;
    for (const file of files) {
      bytes += await this.takeStored(file);
      if (bytes > (this.found.length > 0 ? MAX_GUESSED_BYTES.forMore : maxBytesInVain)) return;
      if (bytes > MAX_GUESSED_BYTES.forMore) await setImmediate();
    }
  }

  private async searchUnstored(lacking: FileEntry[]): Promise<void> {
    const { view, query } = this;
    const isMany = lacking.length > FEW_FILES;
    // A route's name is put together from its method and its path.
    const spelled = query.replace(/^(?:GET|POST|PUT|PATCH|DELETE) (?=\S)/i, '');
    const mayHold = isMany ? new Set(view.candidates(holding(spelled))) : null;
    const candidates = lacking.filter((file) => mayHold?.has(file) ?? true);
    const parsed = candidates.filter(isParsedOnDemand);
    const chosen = await worthParsing(
      view,
      candidates.filter((file) => !isParsedOnDemand(file)),
      { text: spelled, isWhole: this.loosest === Fit.exact },
      isMany && this.found.length >= this.limit ? EFFORT_WHEN_FILLED : 1,
    );
    const files = [...parsed, ...chosen];
    const outlines = await Promise.all(files.map((file) => parseOnDemand(view, file)));
    for (const [place, file] of files.entries()) {
      if ((place + 1) % OUTLINES_BETWEEN_PAUSES === 0) await setImmediate();
      this.take(file, outlines[place] as Uint8Array);
    }
  }
}
