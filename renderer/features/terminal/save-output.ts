import { readArtifact } from '@shared/api/paging';
import { type ReadProgress, readTerminal } from '@shared/api/terminal-streams';
import { plainTextOf } from '@shared/domain/terminal-text';
import { download } from '../../ui/download';
import type { Broker } from '../connection/fetched';
import type { Tab } from './tabs';

/** Downloads the whole output as plain text, and not only what the screen still has. */
export async function saveOutput(
  broker: Broker,
  { title, shell, command }: Tab,
  onProgress: (progress: ReadProgress) => void,
): Promise<void> {
  const chunks = shell
    ? readTerminal(broker, shell.id, onProgress)
    : readArtifact(broker, command.taskId, command.output);
  const parts: Blob[] = [];
  // A blob lies outside the heap.
  for await (const text of plainTextOf(chunks)) parts.push(new Blob([text]));
  const name = title.slice(0, 40).replace(/[^\p{L}\p{N}]+/gu, '-');
  download(`${name}-${(shell ?? command).startedAt.slice(0, 10)}.log`, parts);
}
