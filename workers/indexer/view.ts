import { type PathPatterns, pathRules } from '@shared/domain/path-rules';
import type { Omission } from '@shared/domain/project-index';
import { ForgeError } from '@shared/errors';
import type { IndexerScope, ViewScope } from '@shared/workers/indexer';
import { readText } from './catalog/content';
import { byPath, type FileEntry } from './catalog/entry';
import type { FileSet } from './catalog/file-set';
import type { SegmentStore } from './store/segments';
import { countOfPosting, fileOfPosting } from './store/word-counts';
import type { SymbolStore } from './symbols/store';
import { evaluatorOf, rulesNothingOut } from './text/gram-evaluator';
import type { GramQuery } from './text/gram-query';

const omissions: Record<Omission, string> = {
  binary: 'is binary',
  large: 'is larger than 2 MB',
  sensitive: 'may hold secrets',
  link: 'is a link',
  unreadable: 'cannot be read',
};

/** Matching patterns against every path is slow, so the answers are kept for the few sets of patterns in use. */
const readableByPatterns = new Map<string, (path: string) => boolean>();
const shownLists = new WeakMap<readonly FileEntry[], Map<unknown, FileEntry[]>>();
const MAX_KEPT_PATTERNS = 8;
const everyPath = (): boolean => true;

function readablePaths(patterns: PathPatterns): (path: string) => boolean {
  if (patterns.readable.length + patterns.forbidden.length === 0) return everyPath;
  const key = JSON.stringify([patterns.readable, patterns.forbidden]);
  let test = readableByPatterns.get(key);
  if (test) return test;
  if (readableByPatterns.size === MAX_KEPT_PATTERNS) readableByPatterns.clear();
  const [{ isReadable }, answers] = [pathRules(patterns), new Map<string, boolean>()];
  test = (path) => answers.get(path) ?? answers.set(path, isReadable(path)).get(path) === true;
  readableByPatterns.set(key, test);
  return test;
}

/**
 * The project, or a task's worktree, as one reader may see it. Sensitive and forbidden files are not even named: whether
 * a query matches would give a secret away one character at a time.
 */
export class View implements IndexerScope {
  readonly root: string;
  readonly ripgrepPath: string;
  private readonly isReadable: (path: string) => boolean;

  constructor(
    readonly scope: ViewScope,
    private readonly fileSet: FileSet,
    private readonly text: SegmentStore,
    readonly symbols: SymbolStore,
  ) {
    this.root = fileSet.root;
    this.ripgrepPath = scope.project.ripgrepPath;
    this.isReadable = readablePaths(scope.patterns);
  }

  /** False where the folder has more files than the index takes. */
  get isComplete(): boolean {
    return this.fileSet.isComplete;
  }

  /** By path, omitted ones too. It is the same array until a file changes, so it can be the key of a cache. */
  get files(): readonly FileEntry[] {
    const { all } = this.fileSet;
    const lists = shownLists.get(all) ?? new Map<unknown, FileEntry[]>();
    const shown = lists.get(this.isReadable) ?? all.filter((file) => this.isShown(file));
    shownLists.set(all, lists.set(this.isReadable, shown));
    return shown;
  }

  /** Those that have no postings, hash or count of words: changed files, and at first all. */
  get pending(): FileEntry[] {
    return [...this.fileSet.pending].filter((file) => this.isShown(file));
  }

  /** The one way to the names of sensitive files. */
  omitted(reason: Omission): FileEntry[] {
    return this.fileSet.all.filter(({ omitted, path }) => omitted === reason && this.isReadable(path));
  }

  get(path: string): FileEntry | undefined {
    const file = this.fileSet.get(path);
    return file && this.isShown(file) ? file : undefined;
  }

  /** A file whose text can be had. */
  require(path: string): FileEntry {
    const file = this.isReadable(path) ? this.fileSet.get(path) : undefined;
    if (file?.omitted === null) return file;
    const code = file?.omitted === 'sensitive' ? 'SENSITIVE_FILE_ACCESS_DENIED' : 'INVALID_INPUT';
    if (file) throw new ForgeError(code, `"${path}" ${omissions[file.omitted]}, so only its name is indexed.`);
    throw new ForgeError(code, `The index has no file "${path}".`, {
      detail: "Give the path from the project's folder. Ignored files are not indexed.",
    });
  }

  /** As it is on disk now, in UTF-8. Null for an omitted or a binary file, and for one that is gone. */
  read({ path, omitted }: FileEntry): Buffer | null {
    return omitted === null ? readText(this.root, path) : null;
  }

  /** The files that may meet the query, by path. All pending ones may. */
  candidates(query: GramQuery): FileEntry[] {
    if (rulesNothingOut(query)) return this.files.filter(({ omitted }) => omitted === null);
    const [found, evaluate] = [this.pending, evaluatorOf(query)];
    for (const segment of this.text.segments) {
      const lists = new Map<number, number[]>();
      const lookUp = (gram: number): number[] =>
        lists.get(gram) ?? (lists.set(gram, this.text.postings(segment, 'grams', gram)).get(gram) as number[]);
      for (const place of evaluate(lookUp) ?? []) {
        const file = segment.files[place] as FileEntry;
        if (this.fileSet.holds(file) && this.isShown(file)) found.push(file);
      }
    }
    return found.sort(byPath);
  }

  /** Calls `take` for each indexed file that has the word. Counts above eight are rounded down. */
  forEachFileWithWord(key: number, take: (file: FileEntry, count: number) => void): void {
    for (const segment of this.text.segments) {
      for (const posting of this.text.postings(segment, 'words', key)) {
        const file = segment.files[fileOfPosting(posting)] as FileEntry;
        if (this.fileSet.holds(file) && this.isShown(file)) take(file, countOfPosting(posting));
      }
    }
  }

  private isShown({ omitted, path }: FileEntry): boolean {
    return omitted !== 'sensitive' && this.isReadable(path);
  }
}
