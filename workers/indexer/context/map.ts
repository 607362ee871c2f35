import path from 'node:path';
import { clipEnd } from '@shared/domain/clip';
import type { FileEntry } from '../catalog/entry';

/** With the line's limit, a map costs a model at most about 1,500 tokens. */
const MAX_FOLDERS = 40;
const MAX_LINE_LENGTH = 160;
const MAX_NAMES = 6;

interface Folder {
  /** Those below it too. */
  count: number;
  /** Only its own. */
  files: FileEntry[];
}

function foldersAbove(file: string): string[] {
  const folder = path.posix.dirname(file);
  return folder === '.' ? [folder] : [folder, ...foldersAbove(folder)];
}

/** The folders that hold the given paths and then the fullest others, each with its size and its largest files. */
export function mapOf(files: readonly FileEntry[], relevant: string[]): string {
  const own = Map.groupBy(files, (file) => path.posix.dirname(file.path));
  const folders = new Map<string, Folder>();
  for (const [name, { length }] of own) {
    for (const above of new Set([name, ...foldersAbove(name)])) {
      folders.set(above, { count: (folders.get(above)?.count ?? 0) + length, files: own.get(above) ?? [] });
    }
  }
  // Depth counts against a folder, or one huge tree of data would fill the map.
  const importance = ([name, { count }]: [string, Folder]): number => Math.log2(count) - 2 * name.split('/').length;
  const others = [...folders].sort((one, other) => importance(other) - importance(one)).map(([name]) => name);
  const shown = [...new Set([...relevant.map((file) => path.posix.dirname(file)), ...others])].slice(0, MAX_FOLDERS);
  const lines = shown.sort().map((name) => {
    const { count = 0, files: held = [] } = folders.get(name) ?? {};
    const largest = held.filter(({ omitted }) => omitted === null).sort((one, other) => other.size - one.size);
    const names = largest.slice(0, MAX_NAMES).map((file) => path.posix.basename(file.path));
    if (names.length > 0 && names.length < held.length) names.push('…');
    return clipEnd(`${name}/ (${count}) ${names.join(', ')}`.trimEnd(), MAX_LINE_LENGTH);
  });
  return lines.join('\n');
}
