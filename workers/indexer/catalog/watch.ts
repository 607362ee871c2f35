import path from 'node:path';
import type { AsyncSubscription, BackendType, Event } from '@parcel/watcher';
import type { IndexedProject } from '@shared/workers/indexer';
import { repositoryTop } from '../ancestors';
import { askGit } from './listing';

/** Named, because the library would otherwise start by running whatever `watchman` it finds. */
const backends: Record<string, BackendType> = { linux: 'inotify', darwin: 'fs-events', win32: 'windows' };

/** The busiest and largest folders, which would use up the system's watches for nothing. */
async function foldersToSkip(project: IndexedProject): Promise<string[]> {
  if (repositoryTop(project.root) === undefined) return ['**/node_modules/**', '**/.venv/**'];
  const query = ['ls-files', '-z', '--others', '--ignored', '--directory', '--exclude-standard'];
  const ignored = await askGit(project, [...query, '--exclude=node_modules', '--exclude=.venv']);
  // Git also names a folder that holds only ignored files so far, and the library would read some names as globs.
  const folders = ignored.filter((entry) => /^[\w@./ -]+\/$/.test(entry) && entry !== './');
  if (folders.length === 0) return ['.git'];
  const isNamedByRule = new Set(await askGit(project, ['check-ignore', '-z', '--stdin'], folders));
  return [
    '.git',
    ...folders.filter((folder) => isNamedByRule.has(folder) || /(^|\/)(node_modules|\.venv)\/$/.test(folder)),
  ];
}

export interface WatchListener {
  /** Paths are from the project's folder, with `/`. */
  changed(events: Event[]): void;
  lostTrack(): void;
}

export async function watchProject(project: IndexedProject, listener: WatchListener): Promise<AsyncSubscription> {
  const { root } = project;
  const [{ subscribe }, ignore] = await Promise.all([import('@parcel/watcher'), foldersToSkip(project)]);
  const relative = (event: Event): Event => ({
    ...event,
    path: path.relative(root, event.path).replaceAll(path.sep, '/'),
  });
  return subscribe(root, (error, events) => (error ? listener.lostTrack() : listener.changed(events.map(relative))), {
    ignore,
    backend: backends[process.platform],
  });
}
