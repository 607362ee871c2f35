import { setImmediate } from 'node:timers/promises';
import type { FileEntry } from '../catalog/entry';
import { holding } from '../text/gram-query';
import type { View } from '../view';
import { isParsedOnDemand, parseOnDemand } from './on-demand';
import { Fit, Grade, gradeOf, rankOf } from './order';
import { unpack } from './packing';
import type { ParsedSymbol } from './parsed';
import { caseMarkOf, hashTermOf, NAME_END, stemOf, wordTermsOf } from './terms';

/** What one look-up may spend on files that the store lacks. A project of ordinary size stays below all of it. */
const ON_DEMAND = { filesWithoutPostings: 200, readBytes: 64 * 1024 * 1024, parsedBytes: 3 * 1024 * 1024 };
const READ_BYTES_BETWEEN_PAUSES = 1024 * 1024;
/** Opening a file costs as much as reading this much of it. */
const OPENING_BYTES = 8 * 1024;
/** Each is a few milliseconds. */
const MAX_TERMS = { whole: 3000, begun: 1500 };
const MAX_GUESSED_BYTES = 128 * 1024;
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
  private readonly lowerQuery: string;

  constructor(
    private readonly view: View,
    private readonly query: string,
    private readonly limit: number,
    /** The worst fit that is taken. */
    private readonly loosest: number,
    private readonly parent?: string,
  ) {
    this.lowerQuery = query.toLowerCase();
  }

  async run(): Promise<Found[]> {
    const { view, query } = this;
    const lacking = await view.symbols.lacking(view.files);
    await this.searchUnstored(lacking);
    if (view.symbols.isEmpty) return this.best();

    const stem = stemOf(query);
    await this.follow(this.leadsBetween(stem + NAME_END, `${stem}${NAME_END}~`, MAX_TERMS.whole));
    if (this.canGain(Fit.exact)) await this.guess(this.filesMatching(`"${hashTermOf(query)}"`));
    if (this.canGain(Fit.start)) await this.follow(this.leadsBetween(`${stem}0`, `${stem}\uffff`, MAX_TERMS.begun));
    const words = wordTermsOf(query).map((term) => `"${term}"`);
    if (this.canGain(Fit.inside) && words.length > 0) await this.guess(this.filesMatching(`${words.join(' ')}*`));
    // What begins in the middle of a word has no term.
    const isWorthIt = this.found.length === 0 || view.files.length < MAX_TERMS.begun;
    if (this.canGain(Fit.inside) && isWorthIt) await this.guess(view.candidates(holding(query)));
    return this.best();
  }

  private fitOf(name: string): number {
    if (name === this.query) return Fit.exact;
    if (this.loosest === Fit.exact) return Infinity;
    const place = name.toLowerCase().indexOf(this.lowerQuery);
    if (place !== 0) return place === -1 ? Infinity : Fit.inside;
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
    this.seen.add(file);
    const { path } = file;
    for (const symbol of unpack(packed, (name) => this.fitOf(name) <= this.loosest).symbols) {
      if (this.parent !== undefined && symbol.parent !== this.parent) continue;
      this.found.push({
        symbol,
        path,
        rank: rankOf(this.fitOf(symbol.name), gradeOf(symbol), path, symbol.name.length),
      });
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
    const [stemLength, caseMark] = [stemOf(query).length, caseMarkOf(query)];
    return view.symbols.tables.termsBetween(first, last, limit).flatMap(([term, id]) => {
      const end = term.indexOf(NAME_END);
      const fit = end > stemLength ? Fit.start : term.slice(end + 2) === caseMark ? Fit.exact : Fit.otherCase;
      const files = fit <= this.loosest ? view.symbols.filesWith(id, view) : [];
      return files.map((file) => ({ file, rank: rankOf(fit, Number(term[end + 1]), file.path, end) }));
    });
  }

  private async follow(leads: Lead[]): Promise<void> {
    leads.sort((one, other) => one.rank - other.rank || (one.file.path < other.file.path ? -1 : 1));
    for (const [place, { file, rank }] of leads.entries()) {
      const { bar } = this;
      // Of equals the first paths win, and those have been taken by now.
      if (rank > bar || (rank === bar && file.path > (this.found.at(-1)?.path ?? ''))) return;
      if (place % 200 === 199) await setImmediate();
      await this.takeStored(file);
    }
  }

  /** Looks into as many of the files as is quick. */
  private async guess(files: FileEntry[]): Promise<void> {
    let bytes = 0;
    for (const file of files) if ((bytes += await this.takeStored(file)) > MAX_GUESSED_BYTES) return;
  }

  private async searchUnstored(lacking: FileEntry[]): Promise<void> {
    const { view, query } = this;
    let candidates = lacking;
    if (lacking.length > ON_DEMAND.filesWithoutPostings) {
      const mayHold = new Set(view.candidates(holding(query)));
      candidates = lacking.filter((file) => mayHold.has(file));
    }
    const unparsed = candidates.filter((file) => !isParsedOnDemand(file));
    const chosen = [...candidates.filter(isParsedOnDemand), ...(await this.worthParsing(unparsed))];
    await Promise.all(
      chosen.map(async (file, place) => {
        const packed = await parseOnDemand(view, file);
        for (let turn = 200; turn < place; turn += 200) await setImmediate();
        this.take(file, packed);
      }),
    );
  }

  /** Of the files that hold the query, as many as can be parsed soon. Those that seem to define it come first. */
  private async worthParsing(files: FileEntry[]): Promise<FileEntry[]> {
    // A route's name is put together from its method and its path.
    const literal = this.query.replace(/^[A-Z]+ (?=\S)/i, '').replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    const flags = this.loosest === Fit.exact ? 'm' : 'im';
    const mention = new RegExp(literal, flags);
    const keyword = 'class|struct|enum|interface|trait|type|def|fn|fun|func|function|const|define';
    const definition = new RegExp(
      String.raw`${literal}\b(?:(?<=\b(?:${keyword}) ${literal})(?! ?[*;)])|(?<=^[^\n=(.]{0,80}\b${literal})\([^;()]{0,300}\)[^;()]{0,80}\{)`,
      flags,
    );
    const isNamesake = ({ path }: FileEntry): boolean => mention.test(path);
    const [likely, others] = [[] as FileEntry[], [] as FileEntry[]];
    let [read, pauses] = [0, 0];
    for (const file of [...files.filter(isNamesake), ...files.filter((file) => !isNamesake(file))]) {
      if ((read += file.size + OPENING_BYTES) > ON_DEMAND.readBytes) break;
      if (read > (pauses + 1) * READ_BYTES_BETWEEN_PAUSES) await setImmediate(pauses++);
      const text = this.view.read(file)?.toString() ?? '';
      if (mention.test(text)) (definition.test(text) ? likely : others).push(file);
    }
    let parsed = 0;
    return [...likely, ...others].filter(({ size }) => (parsed += size) - size < ON_DEMAND.parsedBytes);
  }
}
