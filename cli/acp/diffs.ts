import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { ToolCall, ToolCallContent } from '@agentclientprotocol/sdk';
import { readArtifact } from '@shared/api/paging';
import { decodeText } from '@shared/domain/attachment-rules';
import type { Change, FileSides } from '@shared/domain/changes';
import { acceptanceUnder } from '@shared/domain/exclusions';
import type { Task } from '@shared/domain/task';
import type { Broker } from '@shared/node/broker-client';
import { lines, oneLine } from '../terminal/text';
import { asContent } from './markdown';

/** The protocol carries both sides of each file whole, in one message, which the editor then compares. */
const MAX_FILES = 100;
const MAX_LENGTH = 4_000_000;

type Shown = Required<Pick<ToolCall, 'content' | 'locations'>>;

export async function showFiles<File extends Pick<Change, 'path'>>(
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
    const [oldText, newText] = await Promise.all([read(sides.before), read(sides.after)]);
    length += (oldText?.length ?? 0) + (newText?.length ?? 0);
    diffs.push({ type: 'diff', path: placeOf(file), oldText, newText: newText ?? '' });
  }
  const note = leftOut.length > 0 ? lines('Also changed, but binary or too much to show:', leftOut.join('\n')) : '';
  return {
    content: [...diffs, ...asContent(note)],
    locations: files.slice(0, MAX_FILES).map((file) => ({ path: placeOf(file) })),
  };
}

export function acceptedChanges({ changes, excluded }: Task): Change[] {
  const acceptanceOf = acceptanceUnder(excluded);
  return changes.filter((change) => acceptanceOf(change) !== 'rejected');
}

export function showChange(broker: Broker, task: Task): Promise<Shown> {
  return showFiles(broker, task, acceptedChanges(task), (change) =>
    broker.call('tasks.fileSides', { taskId: task.id, path: change.path }),
  );
}
