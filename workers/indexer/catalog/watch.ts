import { type Stats, unwatchFile, watchFile } from 'node:fs';
import path from 'node:path';
import type { BackendType, Event } from '@parcel/watcher';
import { Git } from '@shared/node/git';
import type { IndexedProject } from '@shared/workers/indexer';
import { ancestorsOf, repositoryTop } from '../ancestors';
import type { FileSet } from './file-set';
import { askGit } from './listing';

/** Named, because the library would otherwise start by running whatever `watchman` it finds. */
const backends: Record<string, BackendType> = { linux: 'inotify', darwin: 'fs-events', win32: 'windows' };

const POLL_MS = 1000;

/** The busiest and largest folders, which would use up the system's watches for nothing. */
async function foldersToSkip(project: IndexedProject): Promise<string[]> {
  if (repositoryTop(project.root) === undefined) return ['**/node_modules/**', '**/.venv/**'];
  const query = ['ls-files', '-z', '--others', '--ignored', '--directory', '--exclude-standard'];
  const ignored = await askGit(project, [...query, '--exclude=node_modules', '--exclude=.venv']);
  // Git also names a folder that holds only ignored files so far, and the library would read some names as globs.
  const folders = ignored.filter((entry) => /^[\w@./ -]+\/$/.test(entry) && entry !== './');
  if (folders.length === 0) return ['.git/'];
  const isNamedByRule = new Set(await askGit(project, ['check-ignore', '-z', '--stdin'], folders));
  return [
    '.git/',
    ...folders.filter((folder) => isNamedByRule.has(folder) || /(^|\/)(node_modules|\.venv)\/$/.test(folder)),
  ];
}

export interface WatchListener {
  /** Paths are from the project's folder, with `/`. */
  changed(events: Event[]): void;
  /** Git has written its index. */
  trackingChanged(): void;
  lostTrack(): void;
}

export interface Watch {
  /** Where no change is heard of. */
  skipped: string[];
  stop(): Promise<void>;
}

/** The files outside the watched folders that decide what belongs in the index. Returns the way to stop. */
async function pollGitFiles(project: IndexedProject, listener: WatchListener): Promise<() => void> {
  const { root } = project;
  const top = repositoryTop(root) ?? root;
  const inGit = await Git.in(root, project.env)
    .text(['rev-parse', '--path-format=absolute', '--git-path', 'index', '--git-path', 'info/exclude'])
    .catch(() => '');
  const [index, excludes] = inGit.split('\n');
  const above = ancestorsOf(root).filter((folder) => folder.startsWith(top));
  const rules = [
    excludes,
    ...above.flatMap((folder) => ['.gitignore', '.ignore'].map((name) => path.join(folder, name))),
  ];
  const stops = [index, ...rules].map((file) => {
    if (!file) return () => {};
    // A file that is missing is reported once at the start.
    const onChange = (now: Stats, before: Stats): void => {
      if (now.ctimeMs === before.ctimeMs) return;
      if (file === index) listener.trackingChanged();
      else listener.lostTrack();
    };
    watchFile(file, { interval: POLL_MS, persistent: false }, onChange);
    return () => unwatchFile(file, onChange);
  });
  return () => stops.forEach((stop) => stop());
}

export async function watchProject(project: IndexedProject, files: FileSet, listener: WatchListener): Promise<Watch> {
  const { root } = project;
  const [{ subscribe }, skippable] = await Promise.all([import('@parcel/watcher'), foldersToSkip(project)]);
  // An `.ignore` file can bring back what git ignores.
  const skipped = skippable.filter((folder) => files.below(folder).length === 0);
  const relative = (event: Event): Event => ({
    ...event,
    path: path.relative(root, event.path).replaceAll(path.sep, '/'),
  });
  const subscription = await subscribe(
    root,
    (error, events) => (error ? listener.lostTrack() : listener.changed(events.map(relative))),
    {
      ignore: skipped,
      backend: backends[process.platform],
    },
  );
  const stopPolling = repositoryTop(root) === undefined ? () => {} : await pollGitFiles(project, listener);
  return { skipped, stop: () => (stopPolling(), subscription.unsubscribe()) };
}
