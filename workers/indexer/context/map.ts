import path from 'node:path';
import { clipEnd } from '@shared/domain/clip';
import type { FileEntry } from '../catalog/entry';
import { countLanguages } from '../detection/languages';
import type { Patience } from './patience';

/** With the line's limit, a map costs a model at most about 1,500 tokens. */
const MAX_FOLDERS = 40;
const MAX_LINE_LENGTH = 160;
const MAX_NAMES = 6;

/** Many times faster than `dirname`. */
function folderOf(file: string): string {
  return file.slice(0, Math.max(0, file.lastIndexOf('/'))) || '.';
}

/** The folders that hold the given paths and then the fullest others, each with its size and its largest source files. */
export async function mapOf(files: readonly FileEntry[], relevant: string[], patience: Patience): Promise<string> {
  const own = Map.groupBy(files, ({ path }) => folderOf(path));
  await patience.giveWay();
  const counts = new Map([['.', files.length]]);
  for (const [name, { length }] of own) {
    for (let above = name; above !== '.'; above = folderOf(above)) counts.set(above, (counts.get(above) ?? 0) + length);
  }
  // Depth counts against a folder, or one huge tree of data would fill the map.
  const others = [...counts]
    .map(([name, count]) => ({ name, importance: Math.log2(count) - 2 * name.split('/').length }))
    .sort((one, other) => other.importance - one.importance);
  const shown = [...new Set([...relevant.map(folderOf), ...others.map(({ name }) => name)])].slice(0, MAX_FOLDERS);
  const lines = shown.sort().map((name) => {
    const [count, held] = [counts.get(name) ?? 0, own.get(name) ?? []];
    // Manifests and translations are the same in every package of a monorepo.
    const code = held.filter((file) => file.omitted === null && countLanguages([file.path]).length > 0);
    const largest = code.sort((one, other) => other.size - one.size);
    const names = largest.slice(0, MAX_NAMES).map((file) => path.posix.basename(file.path));
    if (names.length > 0 && names.length < held.length) names.push('…');
    return clipEnd(`${name}/ (${count}) ${names.join(', ')}`.trimEnd(), MAX_LINE_LENGTH);
  });
  return lines.join('\n');
}
