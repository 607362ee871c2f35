import fs from 'node:fs/promises';
import path from 'node:path';
import { MAX_BASELINE_LENGTH } from '@shared/domain/evaluation-terms';
import { ForgeError, hasCode } from '@shared/errors';

function unusable(file: string, cause: string, detail: string): ForgeError {
  return new ForgeError('INVALID_INPUT', `The baseline ${file} ${cause}.`, { detail });
}

export async function readBaselineIfPresent(file: string): Promise<string | undefined> {
  const stats = await fs.stat(file).catch((error: unknown) => {
    if (!hasCode(error, 'ENOENT')) throw error;
  });
  if (!stats) return undefined;
  if (!stats.isFile() || stats.size > MAX_BASELINE_LENGTH)
    throw unusable(file, `is not a file of at most ${MAX_BASELINE_LENGTH} bytes`, 'Name the right file.');
  const bytes = await fs.readFile(file);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw unusable(file, 'is not UTF-8 text', 'Save it as UTF-8.');
  }
}

export async function readBaseline(file: string): Promise<string> {
  const text = await readBaselineIfPresent(file);
  if (text !== undefined) return text;
  throw unusable(file, 'does not exist', 'Make it first, with --save-baseline.');
}

export async function saveBaseline(file: string, text: string): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await fs.mkdir(path.dirname(file), { recursive: true });
  await writeFileAtomic(file, text);
}
