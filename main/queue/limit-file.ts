// The server's own limit belongs to no tenant, and so to no row of the store.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { ServerLimit } from '@shared/api/queue';
import { decodeText } from '@shared/domain/attachment-rules';
import { DEFAULT_SERVER_LIMIT } from '@shared/domain/queue-terms';
import { ForgeError, hasCode } from '@shared/errors';
import Type from 'typebox';
import writeFileAtomic from 'write-file-atomic';
import { parseJsonc } from '../jsonc';

const Saved = Type.Object({ limit: ServerLimit });
const fileIn = (dataFolder: string): string => path.join(dataFolder, 'queue.json');

export async function readServerLimit(dataFolder: string): Promise<number> {
  const file = fileIn(dataFolder);
  const broken = (cause: string, line?: number): ForgeError =>
    new ForgeError(
      'INVALID_INPUT',
      `The queue's limit in ${line ? `${file}:${line}` : file} cannot be read: ${cause}.`,
      {
        detail: 'Set it again with "forgepilot queue --limit N".',
        recoverable: true,
      },
    );
  const bytes = await readFile(file).catch((error: Error) =>
    hasCode(error, 'ENOENT') ? null : Promise.reject(broken(error.message)),
  );
  return bytes ? parseJsonc(decodeText(bytes), Saved, broken, () => []).limit : DEFAULT_SERVER_LIMIT;
}

export function saveServerLimit(dataFolder: string, limit: number): Promise<void> {
  return writeFileAtomic(fileIn(dataFolder), `${JSON.stringify({ limit })}\n`);
}
