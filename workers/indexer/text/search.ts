import { availableParallelism } from 'node:os';
import { type Match, MAX_QUERY_LENGTH, type TextQuery } from '@shared/domain/search';
import { ForgeError } from '@shared/errors';
import { textOf } from '@shared/node/text-bytes';
import { createReadBuffer, isReachedDirectly, readBytes } from '../catalog/content';
import { type FileEntry, isPending, totalBytes } from '../catalog/entry';
import type { View } from '../view';
import { holding, neededByRegex } from './gram-query';
import { canMatchInProcess, literalMatcher } from './literal';
import { pathFilter } from './path-filter';
import { matchWithRipgrep } from './ripgrep-matches';

const MEGABYTE = 1024 * 1024;
/** Files above this come last: they hold most trigrams by chance, and are seldom what is wanted. */
const LARGE_FILE_BYTES = 256 * 1024;
/** What opening a file costs, as the bytes that could be searched in that time. */
const OPENING_BYTES = 32 * 1024;
/** About the time that ripgrep takes to start. */
const IN_PROCESS_BYTES = 10 * MEGABYTE;
const BATCH_BYTES = { least: 8 * MEGABYTE, most: 256 * MEGABYTE };
const MAX_ARGUMENT_LENGTH = process.platform === 'win32' ? 24_000 : 200_000;
const CORES = Math.min(availableParallelism(), 8);
const MATCHES_AT_ONCE = 200;

function refuseUnsearchable({ query, globs = [] }: TextQuery): void {
  const invalid = (message: string, detail: string): ForgeError => new ForgeError('INVALID_INPUT', message, { detail });
  if ([query, ...globs].some(({ length }) => length > MAX_QUERY_LENGTH)) {
    throw invalid(`A query or a glob can have at most ${MAX_QUERY_LENGTH} characters.`, 'Use a shorter one.');
  }
  if (/[\0\r\n]/.test(query))
    throw invalid('The query holds a line break or a NUL character.', 'Search for text from one line.');
}

/** Takes files from the front until they cost `bytes`. */
function takeFiles(files: FileEntry[], bytes: number): FileEntry[] {
  let [cost, argumentLength] = [0, 0];
  const last = files.findIndex(
    ({ size, path }) =>
      (cost += size + OPENING_BYTES) > bytes || (argumentLength += path.length + 5) > MAX_ARGUMENT_LENGTH,
  );
  return files.splice(0, last === -1 ? files.length : last + 1);
}

/** A file's bytes are decoded before its first match is given, so searches can share this. */
const readBuffer = createReadBuffer();

function* matchInProcess({ root }: View, query: TextQuery, files: FileEntry[]): Generator<Match[]> {
  const matchesIn = literalMatcher(query);
  for (const { path } of files) {
    const read = readBytes(`${root}/${path}`, readBuffer);
    const text = read && textOf(read.bytes);
    let matches: Match[] = [];
    for (const match of text ? matchesIn(path, text) : []) {
      if (matches.push(match) < MATCHES_AT_ONCE) continue;
      yield matches;
      matches = [];
    }
    if (matches.length > 0) yield matches;
  }
}

/** Several runs work ahead, and their matches come in the order of the files. */
async function* matchInBatches(
  view: View,
  query: TextQuery,
  files: FileEntry[],
  signal: AbortSignal,
): AsyncGenerator<Match[]> {
  const share = (totalBytes(files) + files.length * OPENING_BYTES) / CORES;
  const batchBytes = Math.max(BATCH_BYTES.least, share / Math.ceil(share / BATCH_BYTES.most) || 0);
  const start = (): AsyncGenerator<Match[]> =>
    matchWithRipgrep(
      view,
      query,
      takeFiles(files, batchBytes).map(({ path }) => path),
      signal,
    );
  const runs = [start()];
  for (let run; (run = runs.shift());) {
    // One more than there are cores, because a run that ends early is not replaced until its turn.
    while (files.length > 0 && runs.length < CORES) runs.push(start());
    yield* run;
  }
}

/** Drops the matches of a file that has become a link, or that the index does not yet know to be binary. */
function trustedMatches(view: View): (match: Match) => boolean {
  let [lastPath, isTrusted] = ['', false];
  return ({ path }) => {
    if (path === lastPath) return isTrusted;
    const file = view.get((lastPath = path));
    return (isTrusted =
      file !== undefined && (isPending(file) ? view.read(file) !== null : isReachedDirectly(view.root, path)));
  };
}

/**
 * The index names the files that may match, and each is then searched on disk: a stale index can miss, but never lies.
 * Matches come by path, those of large files last. The signal must be aborted once no more are wanted.
 */
export async function searchText(view: View, query: TextQuery, signal: AbortSignal): Promise<AsyncGenerator<Match[]>> {
  refuseUnsearchable(query);
  const keepWanted = await pathFilter(view, query);
  const candidates = keepWanted(view.candidates(query.regex ? neededByRegex(query.query) : holding(query.query)));
  const isLarge = ({ size }: FileEntry): boolean => size > LARGE_FILE_BYTES;
  const files = candidates.filter((file) => !isLarge(file)).concat(candidates.filter(isLarge));
  const isTrusted = trustedMatches(view);
  return (async function* () {
    const isLiteral = canMatchInProcess(query);
    if (isLiteral)
      for (const matches of matchInProcess(view, query, takeFiles(files, IN_PROCESS_BYTES)))
        yield matches.filter(isTrusted);
    if (isLiteral && files.length === 0) return;
    for await (const matches of matchInBatches(view, query, files, signal)) yield matches.filter(isTrusted);
  })();
}
