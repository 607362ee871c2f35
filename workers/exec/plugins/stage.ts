import fs from 'node:fs/promises';
import path from 'node:path';
import { totalBytes } from '@shared/domain/disk-use';
import type { PluginProgress } from '@shared/domain/plugin';
import { ForgeError } from '@shared/errors';
import { copyLayout, type StagedPlugin, type StageParams } from '@shared/workers/exec-plugins';
import { makePrivateFolder } from '../files/task-folder';
import { asJob, findJob } from '../git/jobs';
import { removeFolder } from '../worktree/folders';
import { findFolder, listFolder } from './folder-source';
import { fetchCommit } from './git-source';
import { inspectPlugin } from './inspect';
import { digestOfFiles, type IndexedFile, indexed, writeTree } from './tree';

/** By the copy's folder. While git fetches there is none, and its job has the progress. */
const progress = new Map<string, PluginProgress>();

async function stageAsJob(request: StageParams, job: AbortController): Promise<StagedPlugin> {
  const { copy, source, remote } = request;
  const gitFolder = path.join(copy, 'download');
  if (!remote) progress.set(copy, { step: 'copying', percent: null });
  await makePrivateFolder(copy);
  const { commit, files, submodules } = remote
    ? await fetchCommit({ ...request, remote }, gitFolder, job)
    : { commit: null, files: await listFolder(await findFolder(source)), submodules: [] };
  await removeFolder(gitFolder);

  const index = await writeTree(path.join(copy, copyLayout.root), files, (count) => {
    job.signal.throwIfAborted();
    progress.set(copy, { step: 'copying', percent: Math.floor((100 * count) / files.length) });
  });
  await fs.writeFile(path.join(copy, copyLayout.index), JSON.stringify(index));
  progress.set(copy, { step: 'reading', percent: null });
  const found = await inspectPlugin(request, index);
  const unsupported = [...found.unsupported, ...submodules.map((folder) => `${folder} (submodule)`)];
  return { ...found, unsupported, commit, digest: digestOfFiles(index), files: index.length, bytes: totalBytes(index) };
}

/** As a git job, so that it is stopped like one, also when the worker ends. */
export function stagePlugin(request: StageParams): Promise<StagedPlugin> {
  const { copy } = request;
  return asJob({ projectId: copy }, async () => {
    const job = findJob(copy)?.controller ?? new AbortController();
    try {
      return await stageAsJob(request, job);
    } catch (error) {
      await removeFolder(copy);
      if (!job.signal.aborted) throw error;
      const isLimit = job.signal.reason instanceof ForgeError;
      throw isLimit
        ? job.signal.reason
        : new ForgeError('CANCELLED', 'The preview was stopped.', { recoverable: true });
    } finally {
      progress.delete(copy);
    }
  });
}

export function progressOf(copy: string): PluginProgress | null {
  const job = findJob(copy);
  return job ? (progress.get(copy) ?? { step: 'fetching', percent: job.progress.percent }) : null;
}

export async function stopStaging(copy: string): Promise<null> {
  const job = findJob(copy);
  job?.controller.abort();
  await job?.ended;
  return null;
}

export async function digestOfCopy(copy: string): Promise<string> {
  const index: IndexedFile[] = [];
  for (const file of await listFolder(path.join(copy, copyLayout.root))) index.push(indexed(file, await file.read()));
  return digestOfFiles(index);
}
