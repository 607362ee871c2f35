// What assets a task has.
import { stat } from 'node:fs/promises';
import path from 'node:path';
import type { Asset } from '@shared/api/assets';
import { BROKER_LOG_NAME, type DocumentKind, documentNames } from '@shared/domain/asset-terms';
import { clipEnd } from '@shared/domain/clip';
import type { EventBody } from '@shared/domain/events';
import { ForgeError } from '@shared/errors';
import { outputArtifact } from '@shared/workers/exec';
import { MoreThan } from 'typeorm';
import type { CommandRunRow } from '../checks/tables';
import { ifMissing } from '../paths';
import { PAGE_ROWS } from '../store/paging';
import type { EventRow } from '../store/rows';
import type { Tables } from '../store/store';
import { artifactFolder, type TaskContext } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { keepReason } from './keeping';

/** Keeps a page of logs within one message. */
const MAX_LABEL_LENGTH = 200;

/** Null where the task has no such document. Otherwise the events that give it new content. */
function sourcesOf({ row, plan, patch, checks }: TaskRecord, kind: DocumentKind): EventBody['type'][] | null {
  const isAnswered = row.mode === 'analyze' && row.summary !== null;
  const sources: Record<DocumentKind, EventBody['type'][] | null> = {
    plan: plan && ['plan-required'],
    answers: ['questions-required', 'questions-answered', ...(isAnswered ? (['assistant-message'] as const) : [])],
    report: ['status-changed'],
    patch: patch?.changes.length ? ['session-started', 'changes-updated'] : null,
    tests: checks.length > 0 ? ['command-finished'] : null,
    review: patch?.review ? ['session-started', 'review-completed'] : null,
  };
  return sources[kind];
}

async function newestOf({ events }: Tables, taskId: string, types: EventBody['type'][]): Promise<EventRow | undefined> {
  const found = await Promise.all(types.map((type) => events.first({ taskId, type }, { sequence: 'DESC' })));
  return found.filter((event) => event !== null).sort((one, other) => other.sequence - one.sequence)[0];
}

/** A document that was deleted is back once the task has gone on and has something new to say in it. */
export async function listDocuments({ store, ref }: TaskContext, record: TaskRecord): Promise<Asset[]> {
  const deletions = await store.transact(ref.tenant, ({ events }) =>
    events.find({ taskId: ref.id, type: 'asset-deleted' }),
  );
  const documents: Asset[] = [];
  for (const [kind, name] of Object.entries(documentNames) as [DocumentKind, string][]) {
    const types = sourcesOf(record, kind) ?? [];
    const source = await store.transact(ref.tenant, (tables) => newestOf(tables, ref.id, types));
    const isDeletion = ({ body, sequence }: EventRow): boolean =>
      body.type === 'asset-deleted' && body.asset === name && sequence > (source?.sequence ?? 0);
    if (!source || deletions.some(isDeletion)) continue;
    const mediaType = kind === 'patch' ? 'text/x-diff' : 'text/markdown';
    documents.push({
      name,
      kind,
      label: '',
      mediaType,
      time: source.time,
      bytes: null,
      keptFor: keepReason(record, kind),
    });
  }
  return documents;
}

function listAttachmentsAndBrokerLog(record: TaskRecord): Asset[] {
  const { options, createdAt, updatedAt } = record.row;
  const keptFor = keepReason(record, 'attachment');
  const attachments = (options.attachments ?? []).map(({ artifact, name, mediaType, bytes }): Asset => ({
    ...{ name: artifact, kind: 'attachment', label: name },
    ...{ mediaType, time: createdAt, bytes, keptFor },
  }));
  const brokerLog: Asset = {
    ...{ name: BROKER_LOG_NAME, kind: 'brokerLog', label: '' },
    ...{ mediaType: 'text/plain', time: updatedAt, bytes: null, keptFor: keepReason(record, 'brokerLog') },
  };
  return [...attachments, brokerLog];
}

/** Null where its file is gone. */
async function logOf(context: TaskContext, record: TaskRecord, run: CommandRunRow): Promise<Asset | null> {
  const name = outputArtifact(String(run.number));
  const stats = await stat(
    path.join(artifactFolder(context.dataFolder, { ...context.ref, id: run.taskId }), name),
  ).catch(ifMissing(null));
  if (!stats) return null;
  const label = clipEnd(context.ledger.redactor.redact(run.command), MAX_LABEL_LENGTH);
  const keptFor = keepReason(record, 'log') ?? (run.durationMs === null ? 'job' : null);
  return { name, kind: 'log', label, mediaType: 'text/plain', time: run.startedAt, bytes: stats.size, keptFor };
}

export async function listAssets(
  context: TaskContext,
  record: TaskRecord,
  cursor?: number,
): Promise<{ assets: Asset[]; next: number | null }> {
  const { store, ref } = context;
  const first =
    cursor === undefined ? [...(await listDocuments(context, record)), ...listAttachmentsAndBrokerLog(record)] : [];
  const runs = await store.transact(ref.tenant, ({ commandRuns }) =>
    commandRuns.find({ taskId: ref.id, number: MoreThan(cursor ?? 0) }, { order: { number: 'ASC' }, take: PAGE_ROWS }),
  );
  const logs = await Promise.all(runs.map((run) => logOf(context, record, run)));
  return { assets: [...first, ...logs.filter((log) => log !== null)], next: runs[PAGE_ROWS - 1]?.number ?? null };
}

async function findLog(context: TaskContext, record: TaskRecord, name: string): Promise<Asset | null> {
  const { store, ref } = context;
  const number = Number(/\d{1,9}/.exec(name)?.[0] ?? 0);
  if (outputArtifact(String(number)) !== name) return null;
  const run = await store.transact(ref.tenant, ({ commandRuns }) => commandRuns.first({ taskId: ref.id, number }));
  return run && logOf(context, record, run);
}

/** Only what is listed has a name, so nothing else in the task's folder can be copied or deleted. */
export async function findAsset(context: TaskContext, record: TaskRecord, name: string): Promise<Asset> {
  const isNamed = (asset: Asset): boolean => asset.name === name;
  const asset =
    listAttachmentsAndBrokerLog(record).find(isNamed) ??
    (await findLog(context, record, name)) ??
    (await listDocuments(context, record)).find(isNamed);
  if (asset) return asset;
  throw new ForgeError('INVALID_INPUT', `The task has no asset "${name}".`, {
    detail: 'It may have been deleted. "forgepilot assets list" names those that it has.',
  });
}
