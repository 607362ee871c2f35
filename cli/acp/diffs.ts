import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { ToolCall, ToolCallContent } from '@agentclientprotocol/sdk';
import { readArtifact } from '@shared/api/paging';
import { decodeText } from '@shared/domain/attachment-rules';
import type { Change, FileSides, Hunk } from '@shared/domain/changes';
import { acceptanceUnder } from '@shared/domain/exclusions';
import type { Task } from '@shared/domain/task';
import type { Broker } from '@shared/node/broker-client';
import { lines, oneLine } from '../terminal/text';
import { asContent } from './markdown';

/** The protocol carries both sides of each file whole, in one message, which the editor then compares. */
const MAX_FILES = 100;
const MAX_LENGTH = 4_000_000;

type Shown = Required<Pick<ToolCall, 'content' | 'locations'>>;

type ShownFile = Pick<Change, 'path' | 'operation' | 'from'> & { rejected?: Hunk[] };

/** What the file becomes when `rejected`, in the file's order, are left out. */
export function withoutHunks(before: string, after: string, rejected: Hunk[]): string {
  const [old, fresh] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)];
  // An empty range is named by the line before it.
  const indexOf = (start: number, length: number): number => (length === 0 ? start : start - 1);
  let [text, copied] = ['', 0];
  for (const { oldStart, oldLines, newStart, newLines } of rejected) {
    const [from, at] = [indexOf(oldStart, oldLines), indexOf(newStart, newLines)];
    text += fresh.slice(copied, at).join('') + old.slice(from, from + oldLines).join('');
    copied = at + newLines;
  }
  return text + fresh.slice(copied).join('');
}

/** The protocol's diff has one path and two texts, so a deleted file looks emptied, and a moved one untouched. */
export function describeRemovals(files: ShownFile[]): string {
  const removals = files.flatMap(({ path: file, operation, from }) => {
    if (operation === 'delete') return `Deletes ${oneLine(file)}`;
    return from === undefined ? [] : `Moves ${oneLine(from)} to ${oneLine(file)}`;
  });
  return removals.join('\n');
}

export async function showFiles<File extends ShownFile>(
  broker: Broker,
  task: Task,
  files: File[],
  sidesOf: (file: File) => FileSides | Promise<FileSides>,
): Promise<Shown> {
  const read = async (artifact: string | null): Promise<string | null> =>
    artifact === null ? null : decodeText(await buffer(readArtifact(broker, task.id, artifact)));
  const placeOf = (file: File): string => path.join(task.projectPath, file.path);
  const diffs: ToolCallContent[] = [];
  const leftOut: string[] = [];
  let length = 0;
  for (const file of files) {
    const sides = diffs.length < MAX_FILES && length < MAX_LENGTH ? await sidesOf(file) : null;
    if (!sides || sides.notShown) {
      leftOut.push(`  ${oneLine(file.path)}`);
      continue;
    }
    const [oldText, whole] = await Promise.all([read(sides.before), read(sides.after)]);
    const newText = file.rejected?.length ? withoutHunks(oldText ?? '', whole ?? '', file.rejected) : whole;
    length += (oldText?.length ?? 0) + (newText?.length ?? 0);
    diffs.push({ type: 'diff', path: placeOf(file), oldText, newText: newText ?? '' });
  }
  const note = leftOut.length > 0 ? lines('Also changed, but binary or too much to show:', leftOut.join('\n')) : '';
  return {
    content: [...diffs, ...asContent(lines(describeRemovals(files), note))],
    locations: files.slice(0, MAX_FILES).map((file) => ({ path: placeOf(file) })),
  };
}

export function acceptedChanges({ changes, excluded }: Task): Change[] {
  const acceptanceOf = acceptanceUnder(excluded);
  return changes.filter((change) => acceptanceOf(change) !== 'rejected');
}

export function showChange(broker: Broker, task: Task): Promise<Shown> {
  const excluded = new Set(task.excluded.hunks);
  const files = acceptedChanges(task).map((change) => ({
    ...change,
    rejected: change.hunks.filter(({ id }) => excluded.has(id)),
  }));
  return showFiles(broker, task, files, (change) =>
    broker.call('tasks.fileSides', { taskId: task.id, path: change.path }),
  );
}
