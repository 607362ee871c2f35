import { rm } from 'node:fs/promises';
import type { BrokerProtocol } from '@shared/api';
import { refuseTooMuch } from '@shared/domain/attachment-rules';
import type { Caller } from '@shared/domain/caller';
import type { Upload } from '@shared/domain/modes';
import { pathPatterns } from '@shared/domain/path-rules';
import type { Project } from '@shared/domain/project';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import type { ReviewTarget } from '@shared/workers/exec-modes';
import type { TaskRow } from '../store/rows';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { artifactFolder, bareScope, scopeFolders, type TaskServices } from '../tasks/context';
import type { TaskRef } from '../tasks/ledger';
import {
  type Content,
  copyAttachments,
  readIssue,
  readUpload,
  refuseClosedFiles,
  storeAttachments,
} from './attachments';
import type { ModeOptions } from './options';

type Request = Params<BrokerProtocol, 'tasks.create'>;

interface NewTask {
  caller: Caller;
  project: Project;
  taskId: string;
}

const sizeOf = ({ content }: Upload): number => Buffer.byteLength(content, 'base64');

function labelOf(target: ReviewTarget): string {
  if ('path' in target) return target.path;
  return 'revision' in target ? target.revision.trim() : target.patch.name;
}

/** Two modes know what to do without being told. */
export function defaultGoal({ mode, review }: Request): string {
  if (mode === 'fix') return 'Fix what makes the checks fail';
  return mode === 'review' ? `Review ${review ? labelOf(review) : 'the uncommitted changes'}` : '';
}

async function prepareReview(
  { supervisor, dataFolder, policies }: TaskServices,
  { caller, project, taskId }: NewTask,
  target: ReviewTarget,
): Promise<ModeOptions['reviewed']> {
  const scope = {
    ...bareScope(dataFolder, caller, project, taskId),
    // No file is read for a model yet.
    shown: { paths: pathPatterns(project.access, await policies.resolve(caller)), maxReadBytes: 0 },
  };
  const { isDetached } = await onceMoreIfWorkerDies(() =>
    supervisor.exec(null).call('prepareReview', { scope, target }),
  );
  return { label: labelOf(target), isDetached, ...('path' in target && { isPath: true }) };
}

/** For a task that did not come to be. Passes the cause on. */
export async function discardInputs(dataFolder: string, ref: TaskRef, cause: unknown): Promise<never> {
  await rm(scopeFolders(dataFolder, '', ref).task, { recursive: true, force: true });
  throw cause;
}

/** `others` are the files that travel with them. */
export async function readUploads(
  { ledger, policies }: TaskServices,
  { caller, project }: Omit<NewTask, 'taskId'>,
  uploads: Upload[],
  others: Upload[] = [],
): Promise<Content[]> {
  if (uploads.length + others.length === 0) return [];
  const patterns = pathPatterns(project.access, await policies.resolve(caller));
  refuseTooMuch(uploads.map(sizeOf), others.map(sizeOf));
  refuseClosedFiles([...uploads, ...others], project.path, patterns);
  return uploads.map((file) => readUpload(file, ledger.redactor));
}

/** Checks what comes with a request, and stores it in the folder of the task that is about to be created. */
export async function takeInputs(
  services: TaskServices,
  task: NewTask,
  { mode, criteria = [], issue = '', attachments: uploads = [], review }: Request,
  attachmentsOf?: TaskRow,
): Promise<ModeOptions> {
  const { dataFolder, ledger } = services;
  if (review && mode !== 'review') {
    const detail = 'Choose mode review, or leave the diff out.';
    throw new ForgeError('INVALID_INPUT', 'Only a review takes a revision or a patch.', { detail });
  }
  const files = [...(typeof issue === 'string' ? [] : [issue]), ...(review && 'patch' in review ? [review.patch] : [])];
  const uploaded = await readUploads(services, task, uploads, files);
  const contents = [...readIssue(issue, ledger.redactor), ...uploaded];
  const ref = { tenant: task.caller.identity.tenant, id: task.taskId };
  const folder = artifactFolder(dataFolder, ref);
  try {
    const inherited = attachmentsOf
      ? await copyAttachments(
          attachmentsOf.options.attachments,
          artifactFolder(dataFolder, { ...ref, id: attachmentsOf.id }),
          folder,
        )
      : [];
    return {
      criteria: criteria.map((text) => ledger.redactor.redact(text).replace(/\s+/g, ' ').trim()).filter(Boolean),
      attachments: [...inherited, ...(await storeAttachments(contents, folder, attachmentsOf !== undefined))],
      reviewed: review && (await prepareReview(services, task, review)),
    };
  } catch (error) {
    return discardInputs(dataFolder, ref, error);
  }
}
