import type { Checkpoint } from '@shared/domain/checkpoint';
import type { Task } from '@shared/domain/task';
import { count, dim, localTime, paragraphs, table } from '../terminal/text';
import { describeSteps, shortId } from './next-steps';

export const checkpointReasons: Record<Checkpoint['reason'], string> = {
  turn: "after the coder's turn",
  beforeRewind: 'before a rewind',
  beforeRestore: 'before a restore',
  beforeUpdate: 'before an update',
};

export function describeCheckpoints(task: Task, checkpoints: Checkpoint[]): string {
  if (checkpoints.length === 0) return "No checkpoints yet. One is saved after each of the coder's turns.";
  const rows = checkpoints.map(({ number, createdAt, reason, files, summary }) => [
    String(number),
    dim(localTime(createdAt)),
    checkpointReasons[reason],
    count(files, 'file'),
    summary.replace(/\s+/g, ' '),
  ]);
  return paragraphs(
    table([['N', 'SAVED', 'WHEN', 'CHANGED', 'SUMMARY'].map(dim), ...rows]),
    task.actions.includes('rewind') &&
      describeSteps([[`rewind ${shortId(task)} N`, 'go back to one; it can be undone']]),
  );
}
