// What comes with a request or a message besides its words.
import type { BrokerProtocol } from '@shared/api';
import type { Caller } from '@shared/domain/caller';
import type { Attachment } from '@shared/domain/modes';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import { type Content, storeAttachments } from '../modes/attachments';
import { readUploads } from '../modes/inputs';
import { artifactFolder, type CallerContext, type TaskServices } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import type { TaskChange } from '../tasks/task-change';
import { readReferences, type Source } from './references';

/** Their list travels with the task, to every client. */
const MAX_TASK_ATTACHMENTS = 100;

function sourceOf(services: TaskServices, caller: Caller, record: TaskRecord): Source {
  const ref = { tenant: caller.identity.tenant, id: record.row.id };
  const exec = services.supervisor.exec(null);
  return { context: { ...services, caller, ref, exec, commandEnv: caller.commandEnv }, record };
}

/** For a task that is about to be created. */
export async function takeReferences(
  services: TaskServices,
  caller: Caller,
  record: TaskRecord,
  { goal, references, referencesFrom }: Params<BrokerProtocol, 'tasks.create'>,
): Promise<Attachment[]> {
  const { ledger, dataFolder } = services;
  const { id, projectId } = record.row;
  const other = referencesFrom && (await ledger.read(await ledger.resolve(caller.identity.tenant, referencesFrom)));
  if (other && other.row.projectId !== projectId) {
    throw new ForgeError('INVALID_INPUT', `The task "${referencesFrom}" belongs to another project.`, {
      detail: 'Name a task of this project.',
    });
  }
  const contents = await readReferences(sourceOf(services, caller, other || record), goal, references);
  return storeAttachments(contents, artifactFolder(dataFolder, id), true);
}

export async function readMessageInputs(
  context: CallerContext,
  record: TaskRecord,
  { text, references, attachments = [] }: Params<BrokerProtocol, 'tasks.send'>,
): Promise<Content[]> {
  const uploads = await readUploads(context, { caller: context.caller, project: record.project }, attachments);
  return [...uploads, ...(await readReferences({ context, record }, text, references))];
}

export async function attachToMessage(
  task: TaskChange,
  dataFolder: string,
  contents: Content[],
  sequence: number,
): Promise<void> {
  if (contents.length === 0) return;
  const { id, options } = task.row;
  const { attachments = [], unsent = [] } = options;
  if (attachments.length + contents.length > MAX_TASK_ATTACHMENTS) {
    throw new ForgeError('QUOTA_EXCEEDED', `A task holds at most ${MAX_TASK_ATTACHMENTS} attachments and references.`, {
      detail: 'Name the file without "@", and the model will read it. Or start a new task.',
    });
  }
  const added = await storeAttachments(contents, artifactFolder(dataFolder, id), true);
  options.attachments = [...attachments, ...added.map((attachment) => ({ ...attachment, sequence }))];
  options.unsent = [...unsent, ...added.map(({ artifact }) => artifact)];
}
