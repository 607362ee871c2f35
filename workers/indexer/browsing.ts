import { posix } from 'node:path';
import type { IndexMark, Page, TreeEntry } from '@shared/domain/files';
import { patternMatcher } from '@shared/domain/path-rules';
import type { Handlers } from '@shared/rpc/peer';
import type { BrowsingProtocol, FileFilter } from '@shared/workers/indexer-browsing';
import { byPath, isPending } from './catalog/entry';
import { withView } from './indexes';
import type { View } from './view';

const PAGE_LENGTH = 48_000;
const ENTRY_OVERHEAD = 30;

/** Every word must be somewhere in the path. Of the globs, one must match. */
function nameMatcher(name: string): (path: string) => boolean {
  const parts = name.normalize().toLowerCase().split(/\s+/).filter(Boolean);
  const [globs, words] = [parts.filter((part) => /[*?]/.test(part)), parts.filter((part) => !/[*?]/.test(part))];
  const matchesGlob = globs.length > 0 ? patternMatcher(globs) : () => true;
  return (path) => {
    const plain = path.normalize().toLowerCase();
    return words.every((word) => plain.includes(word)) && matchesGlob(plain);
  };
}

/** The cursor is the last path that was given. */
function filterFiles(view: View, { folder, name, withinMinutes = Infinity, cursor = '' }: FileFilter): Page<TreeEntry> {
  const prefix = posix.normalize(`${folder}/`).replace(/^\.\/$/, '');
  const [since, matches] = [Date.now() - withinMinutes * 60_000, nameMatcher(name)];
  const items: TreeEntry[] = [];
  let length = 0;
  for (const { path, modifiedAt } of [...view.files, ...view.omitted('sensitive')].sort(byPath)) {
    if (path <= cursor || modifiedAt < since || !path.startsWith(prefix) || !matches(path)) continue;
    items.push({ path, kind: 'file' });
    if ((length += Buffer.byteLength(path) + ENTRY_OVERHEAD) > PAGE_LENGTH) return { items, next: path };
  }
  return { items, next: null };
}

function indexMarks(view: View, paths: string[]): IndexMark[] {
  const sensitive = new Set(view.omitted('sensitive').map(({ path }) => path));
  return paths.map((path) => {
    const file = view.get(path);
    if (!file) return sensitive.has(path) ? 'sensitive' : 'excluded';
    return file.omitted ?? (isPending(file) ? 'pending' : 'indexed');
  });
}

export const browsingHandlers: Handlers<BrowsingProtocol> = {
  filterFiles: ({ scope, ...filter }) => withView(scope, (view) => filterFiles(view, filter)),
  indexMarks: ({ scope, paths }) => withView(scope, (view) => indexMarks(view, paths)),
};
