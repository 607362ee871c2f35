import fs from 'node:fs/promises';
import path from 'node:path';
import { ForgeError } from '@shared/errors';
import type { ExecScope } from '@shared/workers/exec';
import writeFileAtomic from 'write-file-atomic';
import { unlessMissing } from './entry';

const RECORD_VERSION = 1;

/** What we store holds the user's source, so only they may enter. */
export async function makePrivateFolder(...parts: string[]): Promise<string> {
  const folder = path.join(...parts);
  await fs.mkdir(folder, { recursive: true, mode: 0o700 });
  return folder;
}

export async function withScratchFolder<Value>(
  scope: ExecScope,
  use: (folder: string) => Promise<Value>,
): Promise<Value> {
  const folder = await fs.mkdtemp(path.join(await makePrivateFolder(scope.folders.task), 'scratch-'));
  try {
    return await use(folder);
  } finally {
    await fs.rm(folder, { recursive: true, force: true });
  }
}

export interface TaskRecord<Content> {
  read(scope: ExecScope): Promise<Content | null>;
  write(scope: ExecScope, content: Content): Promise<void>;
  remove(scope: ExecScope): Promise<void>;
}

/** A versioned JSON file in the task's folder, replaced in one step. */
export function taskRecord<Content extends object>(name: string): TaskRecord<Content> {
  const fileOf = (scope: ExecScope): string => path.join(scope.folders.task, name);
  return {
    async read(scope) {
      const text = await unlessMissing(fs.readFile(fileOf(scope), 'utf8'));
      if (text === null) return null;
      const { version, ...content } = JSON.parse(text) as { version: number };
      if (version === RECORD_VERSION) return content as Content;
      const detail = 'Upgrade ForgePilot to go on with this task.';
      throw new ForgeError('UPGRADE_REQUIRED', `A newer ForgePilot wrote ${fileOf(scope)}.`, { detail });
    },
    async write(scope, content) {
      await makePrivateFolder(scope.folders.task);
      await writeFileAtomic(fileOf(scope), JSON.stringify({ version: RECORD_VERSION, ...content }));
    },
    remove: (scope) => fs.rm(fileOf(scope), { force: true }),
  };
}

export async function artifactPath(scope: ExecScope, name: string): Promise<string> {
  return path.join(await makePrivateFolder(scope.folders.artifacts), name);
}
