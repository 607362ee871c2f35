import { lstatSync } from 'node:fs';
import { posix } from 'node:path';
import type { Event } from '@parcel/watcher';
import type { IndexedProject } from '@shared/workers/indexer';
import pLimit from 'p-limit';
import { isReachedDirectly } from './content';
import { type FileEntry, isUnchanged, lookAt } from './entry';
import { FileSet, sensitivePaths } from './file-set';
import { listProject, listSome, listTracked } from './listing';
import { type Watch, watchProject } from './watch';

/** The system drops events without a word when too many come at once, so after this many nothing is taken on trust. */
const BURST_EVENTS = 1000;
/** Without a watcher, a query first looks at every file if nobody has for this long. */
const UNWATCHED_TRUST_MS = 2000;
/** With one, it starts such a look in the background, for what nothing tells, such as the user's global excludes. */
const WATCHED_TRUST_MS = 60_000;
/** Setting the watcher up again takes at most one part in this many of the time, while a build keeps making folders. */
const REWATCH_SHARE = 4;

const holdsIgnoreRules = /(^|\/)\.(git|rg)?ignore$/;

/** Keeps the list of a project's files current. */
export class Catalog {
  readonly files: FileSet;
  hasLooked = false;
  /** Why changes are not being watched. */
  watchFailure: string | null = null;
  private readonly queue = pLimit(1);
  private readonly newPaths = new Set<string>();
  /** A log that is written all the time is asked about once. */
  private readonly ignoredFiles = new Set<string>();
  /** Tracked files that are on disk and rightly not in the list. */
  private unlistedTracked = new Set<string>();
  /** Those that belong in the list whenever they are on disk, though no walk finds them. */
  private onlyTracked = new Set<string>();
  private watch: Watch | null = null;
  private isClosed = false;
  /** When the last complete look at the files ended. */
  private lookedAt = -Infinity;
  private nextLook: Promise<void> | null = null;
  private rewatchTimer: NodeJS.Timeout | null = null;
  private rewatchAfter = 0;

  /** `loadStored` adds what the index holds from before. `onChange` is called whenever files may have changed. */
  constructor(
    public project: IndexedProject,
    private readonly loadStored: (into: FileSet) => Promise<void>,
    private readonly onChange: () => void,
  ) {
    this.files = new FileSet(project.root);
  }

  /** Returns once a query can rely on the list. */
  async current(): Promise<void> {
    const age = performance.now() - this.lookedAt;
    const isDue = age > WATCHED_TRUST_MS && this.queue.activeCount === 0;
    if (isDue && this.watch) this.catchUp().catch(() => this.distrust());
    if (this.watchFailure !== null && performance.now() > this.rewatchAfter + WATCHED_TRUST_MS) this.rewatchSoon();
    if (this.watch && Number.isFinite(age)) return;
    const isOld = (): boolean => performance.now() - this.lookedAt > UNWATCHED_TRUST_MS;
    // The work that is ahead in the queue may be such a look.
    if (isOld()) await this.queue(() => (isOld() ? this.lookAtAll() : undefined));
  }

  /** Returns once a look at every file that began after this call has ended. */
  catchUp(): Promise<void> {
    return (this.nextLook ??= this.queue(() => ((this.nextLook = null), this.lookAtAll())));
  }

  /** Makes the next query wait for a look at every file. */
  distrust(): void {
    this.lookedAt = -Infinity;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.rewatchTimer ?? undefined);
    await this.queue(() => this.watch?.stop()).catch(() => {});
  }

  private async lookAtAll(): Promise<void> {
    const { project, files, hasLooked } = this;
    const isSensitive = sensitivePaths(project);
    function look(path: string): FileEntry | null {
      const [seen, known] = [lookAt(project.root, path, isSensitive(path)), files.get(path)];
      return seen && known && isUnchanged(known, seen) ? known : seen;
    }
    const listing = listProject(project);
    listing.catch(() => {});
    if (!hasLooked) await this.loadStored(files);
    await files.setEach(files.paths, look);
    const { paths, onlyTracked, complete } = await listing;
    for (const path of files.paths) if (!paths.delete(path)) files.set(path, null);
    await files.setEach([...paths].sort(), look);
    files.isComplete = complete;
    this.ignoredFiles.clear();
    this.onlyTracked = new Set(onlyTracked);
    this.hasLooked = true;
    // Rules that changed meanwhile need another look.
    if (project === this.project) this.lookedAt = performance.now();
    if (!hasLooked) this.rewatchSoon();
    this.onChange();
  }

  /** For paths that no walk has just vouched for: a folder above may have become a link. */
  private looker(): (path: string) => FileEntry | null {
    const { root } = this.project;
    const isSensitive = sensitivePaths(this.project);
    return (path) => (isReachedDirectly(root, posix.dirname(path)) ? lookAt(root, path, isSensitive(path)) : null);
  }

  private takeEvents(events: Event[]): void {
    const { files, newPaths } = this;
    if (events.length > BURST_EVENTS) return this.loseTrack();
    const lookAgain = this.looker();
    const wasWaiting = newPaths.size > 0;
    const maybeFolders: string[] = [];
    for (const { path, type } of events) {
      if (path === '' || holdsIgnoreRules.test(path)) this.loseTrack();
      if (type === 'update' && this.ignoredFiles.has(path)) continue;
      const known = files.get(path);
      if (known) {
        const seen = lookAgain(path);
        // The event may be older than the entry. Times in whole seconds cannot tell.
        if (!seen || !isUnchanged(known, seen) || seen.changedAt % 1000 === 0) files.set(path, seen);
      } else maybeFolders.push(`${path}/`);
      if (type !== 'delete' && !files.get(path)) newPaths.add(path);
    }
    this.recheckBelow(maybeFolders);
    if (!wasWaiting && newPaths.size > 0) this.queue(() => this.admitNewPaths()).catch(() => this.distrust());
    this.onChange();
  }

  /** A folder that is moved away, or replaced, has one event and none for its files. */
  private recheckBelow(folders: string[]): void {
    const { files } = this;
    const lookAgain = this.looker();
    for (const known of folders.flatMap((folder) => files.below(folder))) {
      const seen = lookAgain(known.path);
      if (!seen || !isUnchanged(known, seen)) files.set(known.path, seen);
    }
  }

  private async admitNewPaths(): Promise<void> {
    const { project, files } = this;
    const paths = [...this.newPaths];
    this.newPaths.clear();
    if (paths.length > BURST_EVENTS) return this.loseTrack();
    const listed = files.isComplete ? await listSome(project, paths) : [];
    const lookAgain = this.looker();
    for (const path of [...listed, ...paths.filter((path) => this.onlyTracked.has(path))]) {
      if (!files.get(path)) files.set(path, lookAgain(path));
    }
    const others = paths.flatMap((path) =>
      files.get(path) ? [] : { path, stats: lstatSync(`${project.root}/${path}`, { throwIfNoEntry: false }) },
    );
    for (const { path, stats } of others) if (stats?.isFile()) this.ignoredFiles.add(path);
    // On Linux a new folder is watched, but not the folders that it came with.
    if (process.platform === 'linux' && others.some(({ stats }) => stats?.isDirectory())) this.rewatchSoon();
    this.onChange();
  }

  /** A file in an ignored folder belongs in the list as soon as git tracks it, and no event tells of that. */
  private async findNewlyTracked(): Promise<void> {
    const lookAgain = this.looker();
    const unlisted = (await listTracked(this.project)).filter((path) => !this.files.get(path) && lookAgain(path));
    if (unlisted.some((path) => !this.unlistedTracked.has(path))) this.loseTrack();
    this.unlistedTracked = new Set(unlisted);
  }

  private loseTrack(): void {
    this.distrust();
    this.rewatchSoon();
  }

  private rewatchSoon(): void {
    if (this.isClosed) return;
    const start = (): void => void this.queue(() => this.rewatch()).catch(() => this.distrust());
    this.rewatchTimer ??= setTimeout(start, Math.max(0, this.rewatchAfter - performance.now()));
  }

  private async rewatch(): Promise<void> {
    this.rewatchTimer = null;
    if (this.isClosed) return;
    const startedAt = (this.rewatchAfter = performance.now());
    await this.watch?.stop().catch(() => {});
    this.watchFailure = null;
    this.watch = await watchProject(this.project, this.files, {
      changed: (events) => this.takeEvents(events),
      trackingChanged: () => void this.queue(() => this.findNewlyTracked()).catch(() => this.distrust()),
      lostTrack: () => this.loseTrack(),
    }).catch((error: Error) => {
      this.watchFailure = error.message;
      return null;
    });
    await this.lookAtAll();
    if (this.watch?.skipped.some((folder) => this.files.below(folder).length > 0)) this.rewatchSoon();
    this.rewatchAfter = startedAt + (performance.now() - startedAt) * REWATCH_SHARE;
  }
}
