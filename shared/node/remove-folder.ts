import fs from 'node:fs/promises';
import path from 'node:path';
import { hasCode } from '../errors';

/** A command that is just ending, or a virus scanner, can hold a folder for a moment. */
const REMOVAL_RETRIES = 5;

async function makeFoldersWritable(folder: string): Promise<void> {
  await fs.chmod(folder, 0o700);
  for (const entry of await fs.readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await makeFoldersWritable(path.join(folder, entry.name));
  }
}

/** Also removes a file or a link. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => fs.rm(folder, { recursive: true, force: true, maxRetries: REMOVAL_RETRIES });
  try {
    await remove();
  } catch (error) {
    // Go and Bazel leave read-only folders.
    if (!hasCode(error, 'EACCES')) throw error;
    await makeFoldersWritable(folder);
    await remove();
  }
}
