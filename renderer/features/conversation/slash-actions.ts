import type { BrokerProtocol } from '@shared/api';
import { readArtifact } from '@shared/api/paging';
import { MAX_UPLOAD_BYTES, refuseOversized } from '@shared/domain/attachment-rules';
import { clipEnd } from '@shared/domain/clip';
import type { Upload } from '@shared/domain/modes';
import { MAX_REFERENCE_LENGTH, type Reference } from '@shared/domain/reference-terms';
import type { SlashIntent } from '@shared/domain/slash-commands';
import type { Task } from '@shared/domain/task';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import { t } from '../../locales';
import type { Broker } from '../connection/fetched';
import { readPicked } from '../modes/files';

export type Inputs = { attachments: Upload[]; references: Reference[]; strictMentions: true };
type Request = Params<BrokerProtocol, 'tasks.create'>;

async function patchOf(broker: Broker, task: Task): Promise<Upload> {
  const { artifact } = await broker.call('tasks.diff', { taskId: task.id });
  if (artifact === null) throw new ForgeError('INVALID_TASK_STATE', t('waysOut.nothingToExport'));
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of readArtifact(broker, task.id, artifact)) {
    refuseOversized('The change', (size += chunk.length), MAX_UPLOAD_BYTES);
    chunks.push(chunk.slice());
  }
  return (await readPicked(new File(chunks, task.title))).upload;
}

/** For a command that begins another task from this one's conversation. An answer goes along, as it is what is meant. */
export async function requestFrom(
  broker: Broker,
  task: Task,
  intent: Extract<SlashIntent, { do: 'start' | 'reviewChange' }>,
  { references, ...inputs }: Inputs,
): Promise<Request> {
  const { id, projectId, approval, profile, mode, summary } = task;
  const answer: Reference[] =
    mode === 'analyze' && summary
      ? [{ kind: 'output', title: t('slash.earlierAnswer'), text: clipEnd(summary, MAX_REFERENCE_LENGTH) }]
      : [];
  const common = {
    projectId,
    approval,
    profile: profile ?? undefined,
    ...inputs,
    references: [...references, ...answer],
  };
  if (intent.do === 'reviewChange')
    return {
      ...common,
      referencesFrom: id,
      mode: 'review',
      goal: intent.goal,
      review: { patch: await patchOf(broker, task) },
    };
  const { goal, criteria, untilMet, review } = intent;
  const referencesFrom = intent.mode === 'analyze' ? id : undefined;
  return { ...common, referencesFrom, mode: intent.mode, goal, criteria, untilMet, review };
}
