import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import type { IndexStatus, Omission, OmittedPage } from '@shared/domain/project-index';
import { type FileEntry, totalBytes } from './catalog/entry';
import { MAX_FILES, skippedFolders } from './catalog/listing';
import { countLanguages } from './detection/languages';
import type { ProjectIndex } from './project-index';
import type { View } from './view';

const MAX_IGNORE_FILES = 50;
const OMITTED_PAGE_FILES = 200;

type Counts = Pick<IndexStatus, 'files' | 'bytes' | 'languages' | 'omitted' | 'ignoreFiles'>;
const knownCounts = new WeakMap<readonly FileEntry[], Counts>();

function count(all: readonly FileEntry[]): Counts {
  const groups = Map.groupBy(all, ({ omitted }) => omitted);
  const searched = groups.get(null) ?? [];
  const paths = searched.map((file) => file.path);
  return {
    files: searched.length,
    bytes: totalBytes(searched),
    languages: countLanguages(paths),
    omitted: [...groups].flatMap(([reason, { length }]) => (reason ? { reason, files: length } : [])),
    ignoreFiles: paths
      .filter((file) => file.endsWith('ignore') && /(^|\/)\.(git|rg)?ignore$/.test(file))
      .slice(0, MAX_IGNORE_FILES),
  };
}

function diskBytes(folder: string): number {
  const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (!statSync(folder, { throwIfNoEntry: false })) return 0;
  return readdirSync(folder).reduce((bytes, name) => bytes + sizeOf(path.join(folder, name)), 0);
}

function problemsOf({ catalog, failure }: ProjectIndex): IndexStatus['problems'] {
  const problems: IndexStatus['problems'] = [];
  if (catalog.watchFailure !== null) {
    const remedy = /No space|Too many open/i.test(catalog.watchFailure)
      ? ' Raise fs.inotify.max_user_watches and max_user_instances.'
      : '';
    const message = `Changes cannot be watched, so searches look at every file first and are slower (${catalog.watchFailure}).${remedy}`;
    problems.push({ kind: 'notWatching', message });
  }
  if (!catalog.files.isComplete) {
    const message = `Only a part of the folder is searched: it has more than ${MAX_FILES} files, or is too slow to list. Exclude some, or open a smaller folder.`;
    problems.push({ kind: 'tooManyFiles', message });
  }
  if (failure !== null)
    problems.push({ kind: 'failed', message: `Indexing has stopped, so searches are slower: ${failure}` });
  return problems;
}

export function statusOf(index: ProjectIndex): IndexStatus {
  const { catalog, symbols } = index;
  const { all, pending } = catalog.files;
  const counts = knownCounts.get(all) ?? count(all);
  knownCounts.set(all, counts);
  const state = index.isPaused ? 'paused' : catalog.hasLooked ? index.phase : 'listing';
  const ofText = { done: counts.files - pending.size, total: counts.files };
  return {
    state,
    progress: state === 'text' ? ofText : state === 'symbols' ? symbols.progress : null,
    ...counts,
    symbols: symbols.count(all),
    diskBytes: diskBytes(catalog.project.folder),
    skippedFolders,
    problems: problemsOf(index),
  };
}

/** `cursor` is the last path of the page before. */
export function listOmitted(view: View, reason: Omission, cursor: string): OmittedPage {
  const rest = view.omitted(reason).filter((file) => file.path > cursor);
  const files = rest.slice(0, OMITTED_PAGE_FILES).map((file) => ({ path: file.path, bytes: file.size }));
  return { files, next: rest.length > files.length ? (files.at(-1)?.path ?? null) : null };
}
