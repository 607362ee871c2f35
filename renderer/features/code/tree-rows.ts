import type { GitMark, MarkedFile, TreeEntry } from '@shared/domain/files';

export const ROOT = '.';

export interface Row extends TreeEntry {
  depth: number;
  /** Among its folder's entries, from 1. */
  position: number;
  siblings: number;
}

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/'))) || ROOT;

/** Outermost first. */
export function foldersAbove(path: string): string[] {
  const folder = folderOf(path);
  return folder === ROOT ? [] : [...foldersAbove(folder), folder];
}

export function rowsOf(entries: TreeEntry[]): Row[] {
  const depth = foldersAbove(entries[0]?.path ?? '').length;
  return entries.map(({ path, kind, link, ignored }, index) => ({
    path,
    kind,
    link,
    ignored,
    depth,
    position: index + 1,
    siblings: entries.length,
  }));
}

/** Gives files the folders that lead to them. */
export function groupByFolder(files: TreeEntry[]): Map<string, Row[]> {
  const folders = new Map<string, Record<TreeEntry['kind'], TreeEntry[]>>([[ROOT, { folder: [], file: [] }]]);
  function add(entry: TreeEntry): void {
    const path = folderOf(entry.path);
    if (!folders.has(path)) {
      folders.set(path, { folder: [], file: [] });
      add({ path, kind: 'folder' });
    }
    folders.get(path)?.[entry.kind].push(entry);
  }
  files.forEach(add);
  return new Map([...folders].map(([path, { folder, file }]) => [path, rowsOf([...folder, ...file])]));
}

export function visibleRows(folders: ReadonlyMap<string, Row[]>, isOpen: (folder: string) => boolean): Row[] {
  const rows: Row[] = [];
  (function add(folder: string): void {
    for (const row of folders.get(folder) ?? []) {
      rows.push(row);
      if (row.kind === 'folder' && isOpen(row.path)) add(row.path);
    }
  })(ROOT);
  return rows;
}

/** A folder counts as modified when anything in it has changed. */
export function marksByPath(files: MarkedFile[]): Map<string, GitMark> {
  const marks = new Map(files.map(({ path, mark }) => [path, mark]));
  for (const { path } of files) {
    for (let folder = folderOf(path); folder !== ROOT && !marks.has(folder); folder = folderOf(folder))
      marks.set(folder, 'modified');
  }
  return marks;
}

/** The rule that names this path and no other. */
export function patternOf({ path, kind }: Pick<TreeEntry, 'path' | 'kind'>): string {
  return `/${path.replace(/[[\]*?]/g, '\\$&')}${kind === 'folder' ? '/' : ''}`;
}
