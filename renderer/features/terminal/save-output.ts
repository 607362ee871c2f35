import { readArtifact } from '@shared/api/paging';
import { type ReadProgress, readTerminal } from '@shared/api/terminal-streams';
import { plainTextOf } from '@shared/domain/terminal-text';
import { download } from '../../ui/download';
import type { Broker } from '../connection/fetched';
import type { Tab } from './tabs';

/** Blobs lie outside the heap. Thousands of small ones make joining them a long task. */
const BLOB_LENGTH = 500_000;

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
  let rest = '';
  for await (const text of plainTextOf(chunks)) {
    rest += text;
    if (rest.length < BLOB_LENGTH) continue;
    parts.push(new Blob([rest]));
    rest = '';
  }
  const name = title.slice(0, 40).replace(/[^\p{L}\p{N}]+/gu, '-');
  download(`${name}-${(shell ?? command).startedAt.slice(0, 10)}.log`, [...parts, rest]);
}
