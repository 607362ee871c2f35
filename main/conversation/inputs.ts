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
import { type ReadReferences, readReferences, type Source } from './references';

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
  { goal: text, references, referencesFrom, strictMentions }: Params<BrokerProtocol, 'tasks.create'>,
): Promise<{ attachments: Attachment[]; unread: string[] }> {
  const { ledger, dataFolder } = services;
  const { id, projectId } = record.row;
  const other = referencesFrom && (await ledger.read(await ledger.resolve(caller.identity.tenant, referencesFrom)));
  if (other && other.row.projectId !== projectId) {
    throw new ForgeError('INVALID_INPUT', `The task "${referencesFrom}" belongs to another project.`, {
      detail: 'Name a task of this project.',
    });
  }
  const source = sourceOf(services, caller, other || record);
  const { contents, unread } = await readReferences(source, { text, references, strictMentions });
  return {
    attachments: await storeAttachments(
      contents,
      artifactFolder(dataFolder, { tenant: caller.identity.tenant, id }),
      true,
    ),
    unread,
  };
}

export function noteUnread(task: TaskChange, unread: string[]): void {
  if (unread.length > 0) task.emit({ type: 'notice', notice: 'mentionUnread', message: unread.join('\n') });
}

export async function readMessageInputs(
  context: CallerContext,
  record: TaskRecord,
  { attachments = [], ...wording }: Params<BrokerProtocol, 'tasks.send'>,
): Promise<ReadReferences> {
  const uploads = await readUploads(context, { caller: context.caller, project: record.project }, attachments);
  const room = MAX_TASK_ATTACHMENTS - (record.row.options.attachments?.length ?? 0) - uploads.length;
  const { contents, unread } = await readReferences({ context, record }, wording, room);
  return { contents: [...uploads, ...contents], unread };
}

export async function attachToMessage(
  task: TaskChange,
  artifacts: string,
  contents: Content[],
  sequence: number,
): Promise<void> {
  if (contents.length === 0) return;
  const { options } = task.row;
  const { attachments = [], unsent = [] } = options;
  if (attachments.length + contents.length > MAX_TASK_ATTACHMENTS) {
    throw new ForgeError('QUOTA_EXCEEDED', `A task holds at most ${MAX_TASK_ATTACHMENTS} attachments and references.`, {
      detail: 'Name the file without "@", and the model will read it. Or start a new task.',
    });
  }
  const added = await storeAttachments(contents, artifacts, true);
  options.attachments = [...attachments, ...added.map((attachment) => ({ ...attachment, sequence }))];
  options.unsent = [...unsent, ...added.map(({ artifact }) => artifact)];
}
