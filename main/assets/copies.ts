// What leaves ForgePilot, by export or by its path, is a masked copy in the task's `assets` folder.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { BrokerProtocol } from '@shared/api';
import type { Asset } from '@shared/api/assets';
import { WHOLE_TASK_NAME } from '@shared/domain/asset-terms';
import { ForgeError, hasCode } from '@shared/errors';
import { logFolder } from '@shared/node/data-folder';
import type { Result } from '@shared/rpc/peer';
import type { TaskLogQuery } from '@shared/workers/exec-assets';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { readChunk } from '../tasks/artifacts';
import { type CallerContext, scopeFolders, type TaskContext } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { learnSecrets } from '../tasks/secrets';
import { findAsset } from './catalog';
import { artifactBytes, documentText, patchBytes, type Source, wholeTaskText } from './documents';
import { wordsWith } from './sections';

export function copyPath({ dataFolder, ref }: TaskContext, name: string): string {
  return path.join(scopeFolders(dataFolder, '', ref).task, 'assets', name);
}

export function taskLogQuery({ dataFolder }: TaskContext, { row }: Pick<TaskRecord, 'row'>): TaskLogQuery {
  return { folder: logFolder(dataFolder), taskId: row.id, since: row.createdAt };
}

/** Null is the whole task. */
async function write(source: Source, asset: Asset | null, file: string): Promise<void> {
  const { exec, record, ledger } = source;
  const save = (content: string | AsyncIterable<string | Buffer>): Promise<void> =>
    fs.writeFile(file, content, { mode: 0o600 });
  if (!asset) return save(wholeTaskText(source));
  switch (asset.kind) {
    case 'brokerLog':
      await onceMoreIfWorkerDies(() => exec.call('copyTaskLog', { ...taskLogQuery(source, record), file }));
      return;
    case 'log':
    case 'attachment':
      return save(artifactBytes(source, asset.name, asset.mediaType === 'text/plain' ? ledger.redactor : null));
    case 'patch':
      return save(patchBytes(source));
    default:
      return save(await documentText(source, asset.kind));
  }
}

export async function prepareCopy(
  context: CallerContext,
  name: string,
  translations?: Record<string, string>,
): Promise<Result<BrokerProtocol, 'assets.prepare'>> {
  const record = await context.ledger.read(context.ref);
  const asset = name === WHOLE_TASK_NAME ? null : await findAsset(context, record, name);
  // The broker may have been restarted since the task ran.
  await learnSecrets(context, record);
  const [file, draft] = [copyPath(context, name), copyPath(context, `.${randomUUID()}`)];
  await fs.mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  let masked = false;
  try {
    await write({ ...context, record, words: wordsWith(translations), onMasked: () => (masked = true) }, asset, draft);
    const { size } = await fs.stat(draft);
    await fs.rename(draft, file);
    return { path: file, bytes: size, mediaType: asset?.mediaType ?? 'text/markdown', masked };
  } finally {
    await fs.rm(draft, { force: true });
  }
}

/** The API's schema has made sure that `name` is a plain file name. */
export async function requireCopy(context: TaskContext, name: string): Promise<string> {
  const file = copyPath(context, name);
  await fs.access(file).catch((error: unknown) => {
    if (!hasCode(error, 'ENOENT')) throw error;
    throw new ForgeError('INVALID_INPUT', `There is no copy of "${name}".`, {
      detail: 'It has been deleted, or "assets.prepare" has not written it yet.',
    });
  });
  return file;
}

export async function readCopy(
  context: TaskContext,
  name: string,
  offset: number,
): Promise<Result<BrokerProtocol, 'assets.read'>> {
  const file = await fs.open(await requireCopy(context, name));
  return readChunk(file, offset, null).finally(() => file.close());
}
