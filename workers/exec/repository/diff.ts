import { createHash } from 'node:crypto';
import type { Change, Hunk } from '@shared/domain/changes';
import type { TreePair } from '@shared/workers/exec';
import type { Repository } from './repository';
import { flagTest } from './test-flags';
import { ABSENT_MODE, type TreeItem } from './trees';

/** Larger files count as binary, so that they are neither compared line by line nor held as text. */
const LARGEST_TEXT_FILE = '8m';
/** Short enough to type, and long enough not to repeat within one change. */
const HUNK_ID_LENGTH = 10;

export const diffTree = ['diff-tree', '-r', '--patch', '--unified=3', '--ignore-submodules=all'];

/** All text here is latin1, one character a byte, so that any encoding passes through unharmed. */
export interface FileDiff {
  change: Change;
  before: TreeItem | null;
  after: TreeItem | null;
  patch: string;
  /** The lines under the header of each of `change.hunks`. */
  hunkBodies: string[];
}

const operations: Record<string, Change['operation']> = { A: 'create', D: 'delete', R: 'rename' };

function parseHunks(file: string, patch: string): { hunk: Hunk; body: string }[] {
  return patch
    .split(/(?<=\n)(?=@@ )/)
    .slice(1)
    .map((text) => {
      const [, oldStart, oldLines = 1, newStart, newLines = 1] =
        /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/.exec(text) ?? [];
      const body = text.slice(text.indexOf('\n') + 1);
      // The new line number is left out, as it moves with every hunk above.
      const id = createHash('sha256').update(`${file}\0${oldStart}\0${body}`).digest('hex').slice(0, HUNK_ID_LENGTH);
      const place = { oldStart: Number(oldStart), oldLines: Number(oldLines) };
      return { hunk: { id, ...place, newStart: Number(newStart), newLines: Number(newLines) }, body };
    });
}

function countLines(bodies: string[], marker: string): number {
  return bodies.reduce((sum, body) => sum + `\n${body}`.split(`\n${marker}`).length - 1, 0);
}

/** What differs between two trees inside the project. */
export async function diffTrees({ git, prefix }: Repository, { baseTree, tree }: TreePair): Promise<FileDiff[]> {
  if (baseTree === tree) return [];
  const { stdout } = await git
    .withSettings({ 'core.bigFileThreshold': LARGEST_TEXT_FILE })
    .run([...diffTree, '--raw', '-z', '--find-renames', `--relative=${prefix}`, baseTree, tree]);
  const listEnd = stdout.indexOf('\0\0');
  if (listEnd < 0) return [];
  const fields = stdout.toString('utf8', 0, listEnd).split('\0').values();
  const sections = stdout
    .toString('latin1', listEnd + 2)
    .split(/(?<=\n)(?=diff --git )/)
    .values();
  const next = (values: Iterator<string, undefined>): string => values.next().value ?? '';
  const side = (file: string, mode = '', id = ''): TreeItem | null =>
    mode === ABSENT_MODE ? null : { path: prefix + file, mode, id };

  const diffs: FileDiff[] = [];
  for (const summary of fields) {
    const [oldMode, newMode, oldId, newId, status = ''] = summary.slice(1).split(' ');
    const operation = operations[status.charAt(0)] ?? 'modify';
    const from = next(fields);
    const file = operation === 'rename' ? next(fields) : from;
    // Git shows a file that became a link, or the reverse, as a deletion and a creation. It is taken only whole.
    const changesKind = status === 'T';
    const patch = next(sections) + (changesKind ? next(sections) : '');
    const hunks = changesKind ? [] : parseHunks(file, patch);
    const hunkBodies = hunks.map(({ body }) => body);
    const change: Change = {
      path: file,
      operation,
      ...(operation === 'rename' && { from }),
      binary: hunks.length === 0 && patch.includes('\nBinary files '),
      additions: countLines(hunkBodies, '+'),
      deletions: countLines(hunkBodies, '-'),
      hunks: hunks.map(({ hunk }) => hunk),
    };
    const testFlag = flagTest(change, hunkBodies);
    if (testFlag) change.testFlag = testFlag;
    diffs.push({ change, before: side(from, oldMode, oldId), after: side(file, newMode, newId), patch, hunkBodies });
  }
  return diffs;
}
