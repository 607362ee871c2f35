import { createReadStream } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { decodeText, MAX_UPLOAD_BYTES, refuseOversized } from '@shared/domain/attachment-rules';
import type { Upload } from '@shared/domain/modes';
import { ForgeError, hasCode } from '@shared/errors';
import { UsageError } from './exit-codes';
import { askLine } from './terminal/prompt';

export const STANDARD_INPUT = '-';

/** For a file that is named on the command line. */
export function refuseUnreadable(file: string, error: unknown): never {
  if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR')) throw error;
  const cause = hasCode(error, 'EISDIR') ? `"${file}" is a folder.` : `There is no file "${file}".`;
  throw new ForgeError('INVALID_INPUT', cause, { detail: 'Name a file, from the current folder.' });
}

/** Stops at the limit, because a pipe or a device may have no end. */
async function readBounded(file: string): Promise<Buffer> {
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
    refuseUnreadable(file, error);
  }
  return Buffer.concat(chunks);
}

export async function readStandardInput(): Promise<string> {
  return decodeText(await readBounded(STANDARD_INPUT));
}

/** Of a log of any length, at least so many characters. */
export async function readStartOfStandardInput(length: number): Promise<string> {
  let text = '';
  for await (const piece of process.stdin.setEncoding('utf8')) {
    if ((text += piece as string).length >= length) break;
  }
  return text;
}

export async function readUpload(file: string): Promise<Upload> {
  if (file === STANDARD_INPUT && process.stdin.isTTY)
    throw new UsageError('Nothing is piped to standard input.', 'Pipe it in, or name a file.');
  const content = (await readBounded(file)).toString('base64');
  if (file === STANDARD_INPUT) return { name: 'standard input', content };
  // A pipe that the shell has named has no real path.
  return { name: path.basename(file), path: await fs.realpath(file).catch(() => undefined), content };
}

/** Typed unseen, or piped in. Empty if none was given. */
export async function readSecret(question: string): Promise<string> {
  return ((process.stdin.isTTY ? await askLine(question, { hidden: true }) : await readStandardInput()) ?? '').trim();
}

/** For a file that `--output` names, and that is written only if it is new. */
export function refuseExisting(file: string, error: unknown): never {
  if (!hasCode(error, 'EEXIST')) throw error;
  throw new ForgeError('INVALID_INPUT', `${file} exists already.`, {
    detail: 'Name another file with --output, or replace this one with --force.',
  });
}
