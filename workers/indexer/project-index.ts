import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { ForgeError } from '@shared/errors';
import type { IndexStatus } from '@shared/domain/project-index';
import type { IndexedProject, ViewScope } from '@shared/workers/indexer';
import { Catalog } from './catalog/catalog';
import { CLOCK_TICK_MS } from './catalog/entry';
import type { FileSet } from './catalog/file-set';
import { followEdits, overlayOf } from './catalog/overlay';
import { isDamage } from './store/database';
import { indexText, isWorthIndexing } from './store/indexing';
import { type Segment, SegmentStore } from './store/segments';
import { SymbolStore } from './symbols/store';
import { View } from './view';

/** Saves come in runs, and queries read changed files meanwhile. */
const QUIET_MS = 1000;
const STATUS_WAIT_MS = 300;
/** More than run at once by default. */
const MAX_OVERLAYS = 8;

interface Overlay {
  revision: string;
  editCount: number;
  segments: readonly Segment[];
  files: Promise<FileSet>;
}

/** One project's index, and the work that keeps it current. */
export class ProjectIndex {
  readonly catalog: Catalog;
  readonly text: SegmentStore;
  readonly symbols: SymbolStore;
  phase: Extract<IndexStatus['state'], 'text' | 'symbols' | 'ready'> = 'ready';
  /** Why the last work stopped short, such as a full disk. */
  failure: string | null = null;
  private isClosed = false;
  private running = new AbortController();
  /** Ends the parsing of symbols alone, which gives way to text. */
  private parsing: AbortController | null = null;
  private textWork: Promise<void> = Promise.resolve();
  private symbolWork: Promise<void> = Promise.resolve();
  /** The segments for which the symbols are complete. */
  private parsedFor: readonly Segment[] | null = null;
  private timer: NodeJS.Timeout | null = null;
  private readonly overlays = new Map<string, Overlay>();

  constructor(
    project: IndexedProject,
    private readonly onDamage: () => void,
  ) {
    this.text = new SegmentStore(project.folder);
    this.symbols = new SymbolStore(project.folder);
    this.catalog = new Catalog(
      project,
      (files) => this.loadStored(files),
      () => this.workSoon(),
    );
  }

  get isPaused(): boolean {
    return this.running.signal.aborted;
  }

  /** Takes in the project's present rules. */
  configure(project: IndexedProject): void {
    const rulesOf = ({ excluded, sensitive, ripgrepPath }: IndexedProject): string =>
      JSON.stringify([excluded, sensitive, ripgrepPath]);
    if (rulesOf(project) === rulesOf(this.catalog.project)) return;
    this.catalog.project = project;
    this.catalog.distrust();
    this.overlays.clear();
  }

  async view(scope: ViewScope): Promise<View> {
    await this.catalog.current();
    return new View(
      scope,
      scope.task ? await this.filesOfTask(scope.task) : this.catalog.files,
      this.text,
      this.symbols,
    );
  }

  /** Returns once what is pending is little enough to be read by a query, or the work has stopped. */
  async textIndexed(): Promise<void> {
    await this.catalog.current();
    if (isWorthIndexing(this.catalog.files)) await this.work().catch(() => {});
  }

  /** For someone who looks at the status: even a small project is then indexed. Only a quick failure is waited for. */
  async attend(): Promise<void> {
    const starting = this.catalog.current().then(() => {
      if (!this.isPaused && this.failure === null && this.phase === 'ready') {
        this.work({ trifles: this.text.segments.length === 0 }).catch(() => {});
      }
      return setImmediate();
    });
    starting.catch(() => {});
    await Promise.race([starting, sleep(STATUS_WAIT_MS)]);
  }

  /** Returns once every file that is there now has been indexed, and its symbols too. */
  async update(): Promise<void> {
    if (this.isPaused && !this.isClosed) this.running = new AbortController();
    const { signal } = this.running;
    this.failure = null;
    try {
      await this.catalog.catchUp().then(() => sleep(CLOCK_TICK_MS));
      await this.work({ trifles: true });
      // Parsing that gives way to text begins again after it.
      for (let awaited; awaited !== this.symbolWork;) {
        await (awaited = this.symbolWork);
        await this.textWork;
      }
    } catch (error) {
      if (!signal.aborted && (error instanceof ForgeError || isDamage(error))) throw error;
      const detail = 'Searches still work. Check that the disk of the data folder has room, then try again.';
      const message = `Indexing has stopped: ${(error as Error).message}`;
      if (!signal.aborted) throw new ForgeError('INDEX_NOT_READY', message, { detail, recoverable: true });
    }
    if (signal.aborted)
      throw new ForgeError('CANCELLED', 'Indexing was paused.', { detail: 'What is done is kept.', recoverable: true });
  }

  async pause(): Promise<void> {
    this.running.abort();
    await Promise.allSettled([this.textWork]);
    await Promise.allSettled([this.symbolWork]);
  }

  async close({ erases = false } = {}): Promise<void> {
    this.isClosed = true;
    await Promise.all([this.pause(), this.catalog.close()]);
    for (const store of [this.text, this.symbols]) store[erases ? 'erase' : 'close']();
  }

  /** Indexes the text, and returns. The symbols follow. */
  work({ trifles = false } = {}): Promise<void> {
    const { catalog, text } = this;
    const { signal } = this.running;
    const turn = async (): Promise<void> => {
      signal.throwIfAborted();
      if (trifles ? catalog.files.pending.size > 0 : isWorthIndexing(catalog.files)) {
        this.parsing?.abort();
        await Promise.allSettled([this.symbolWork]);
        this.phase = 'text';
        await indexText(text, catalog.files, signal).finally(() => (this.phase = 'ready'));
        this.failure = null;
      } else if (this.parsing) return;
      const isParsed = text.segments.length === 0 || this.parsedFor === text.segments;
      if (!isParsed) this.symbolWork = this.noting(this.parseSymbols(signal), signal);
    };
    return (this.textWork = this.noting(this.textWork.then(turn, turn), signal));
  }

  private async loadStored(files: FileSet): Promise<void> {
    await this.text.load().catch(() => this.text.erase());
    for (const segment of this.text.segments) for (const file of segment.files) files.set(file.path, file);
  }

  private async parseSymbols(running: AbortSignal): Promise<void> {
    const { segments } = this.text;
    const { files } = this.catalog;
    const { signal: givesWay } = (this.parsing = new AbortController());
    this.phase = 'symbols';
    try {
      await this.symbols.catchUp(files.root, files.all, AbortSignal.any([running, givesWay]));
      this.parsedFor = segments;
    } catch (error) {
      if (!givesWay.aborted) throw error;
    } finally {
      this.parsing = null;
      this.phase = 'ready';
    }
  }

  /** Work that fails leaves its files pending, so searches stay right. */
  private noting(work: Promise<void>, signal: AbortSignal): Promise<void> {
    work.catch((error: unknown) => {
      if (signal.aborted) return;
      if (isDamage(error)) this.onDamage();
      else this.failure = (error as Error).message;
    });
    return work;
  }

  private workSoon(): void {
    this.timer ??= setTimeout(
      () => {
        this.timer = null;
        if (!this.isPaused && this.failure === null) this.work().catch(() => {});
      },
      this.text.segments.length === 0 ? 0 : QUIET_MS,
    ).unref();
  }

  private filesOfTask({ root, revision, edits }: NonNullable<ViewScope['task']>): Promise<FileSet> {
    const { catalog, overlays } = this;
    const { segments } = this.text;
    const former = overlays.get(root);
    const { count: editCount = 0, latest = [] } = edits ?? {};
    const isCurrent = former?.revision === revision && former.segments === segments;
    const unseen = editCount - (former?.editCount ?? 0);
    if (isCurrent && unseen === 0) return former.files;
    const lookAgain = async (): Promise<FileSet> =>
      root === catalog.files.root
        ? catalog.catchUp().then(() => catalog.files)
        : overlayOf(catalog.project, catalog.files, root, await former?.files.catch(() => undefined));
    const follow = async (known: FileSet): Promise<FileSet> =>
      (await followEdits(catalog.project, known, latest.slice(0, unseen))) ? known : lookAgain();
    const canFollow = isCurrent && unseen > 0 && unseen <= latest.length && root !== catalog.files.root;
    // The entries that an overlay shares are of use only while their segments are there.
    const files = (canFollow ? former.files.then(follow) : lookAgain()).then((found) =>
      segments.every((segment) => this.text.segments.includes(segment)) ? found : lookAgain(),
    );
    files.catch(() => overlays.delete(root));
    overlays.delete(root);
    if (overlays.size === MAX_OVERLAYS) overlays.delete(overlays.keys().next().value as string);
    overlays.set(root, { revision, editCount, segments, files });
    return files;
  }
}
