import { createReadStream } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { MAX_UPLOAD_BYTES, refuseOversized } from '@shared/domain/attachment-rules';
import type { Upload } from '@shared/domain/modes';
import { ForgeError, hasCode } from '@shared/errors';
import { UsageError } from './exit-codes';

export const STANDARD_INPUT = '-';

/** Stops at the limit, because a pipe or a device may have no end. */
async function readBounded(file: string): Promise<Buffer> {
  if (file === STANDARD_INPUT && process.stdin.isTTY)
    throw new UsageError('Nothing is piped to standard input.', 'Pipe it in, or name a file.');
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === STANDARD_INPUT ? process.stdin : createReadStream(file)) {
      refuseOversized(
        file === STANDARD_INPUT ? 'Standard input' : `"${file}"`,
        (size += (chunk as Buffer).length),
        MAX_UPLOAD_BYTES,
      );
      chunks.push(chunk as Buffer);
    }
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'EISDIR')) throw error;
    const cause = hasCode(error, 'EISDIR') ? `"${file}" is a folder.` : `There is no file "${file}".`;
    throw new ForgeError('INVALID_INPUT', cause, { detail: 'Name a file, from the current folder.' });
  }
  return Buffer.concat(chunks);
}

export async function readUpload(file: string): Promise<Upload> {
  const content = (await readBounded(file)).toString('base64');
  if (file === STANDARD_INPUT) return { name: 'standard input', content };
  // A pipe that the shell has named has no real path.
  return { name: path.basename(file), path: await fs.realpath(file).catch(() => undefined), content };
}
