// The rows of the backlog and of its history.
import { randomUUID } from 'node:crypto';
import type { Delivery } from '@shared/domain/notify';
import { In, LessThanOrEqual } from 'typeorm';
import type { Tables } from '../store/store';
import type { DeliveryRow } from './tables';

/** For one channel: every status of some five hundred tasks. */
export const MAX_BACKLOG = 5000;
/** Finished deliveries of one channel. */
const HISTORY_LENGTH = 50;

type NewDelivery = Pick<DeliveryRow, 'channel' | 'event' | 'state'> & Partial<DeliveryRow>;

export async function addDelivery({ deliveries }: Tables, fields: NewDelivery): Promise<DeliveryRow> {
  const row: DeliveryRow = {
    number: ((await deliveries.first({}, { number: 'DESC' }))?.number ?? 0) + 1,
    id: randomUUID(),
    taskId: null,
    task: null,
    offline: false,
    attempts: 0,
    nextAttemptAt: null,
    error: null,
    createdAt: new Date().toISOString(),
    ...fields,
  };
  await deliveries.insert(row);
  return row;
}

export async function trimHistory({ deliveries }: Tables, channel: string): Promise<void> {
  const finished = { channel, state: In<DeliveryRow['state']>(['delivered', 'failed', 'dropped']) };
  const kept = await deliveries.find(finished, { order: { number: 'DESC' }, take: HISTORY_LENGTH + 1 });
  const surplus = kept[HISTORY_LENGTH];
  if (surplus) await deliveries.delete({ ...finished, number: LessThanOrEqual(surplus.number) });
}

/** For what never waits in the backlog: a test, or an inbound request. */
export async function addFinished(tables: Tables, fields: Omit<NewDelivery, 'state'>): Promise<DeliveryRow> {
  const row = await addDelivery(tables, { ...fields, attempts: 1, state: fields.error ? 'failed' : 'delivered' });
  await trimHistory(tables, row.channel);
  return row;
}

export function oldestPending({ deliveries }: Tables, channel: string): Promise<DeliveryRow | null> {
  return deliveries.first({ channel, state: 'pending' }, { number: 'ASC' });
}

/** The oldest gives way, because the newest status is the one that matters. */
export async function boundBacklog(tables: Tables, channel: string, limit = MAX_BACKLOG): Promise<void> {
  if ((await tables.deliveries.count({ channel, state: 'pending' })) <= limit) return;
  const oldest = await oldestPending(tables, channel);
  if (oldest) await tables.deliveries.update({ number: oldest.number }, { state: 'dropped', nextAttemptAt: null });
  await trimHistory(tables, channel);
}

export function presentDelivery({ number, task, offline, ...row }: DeliveryRow): Delivery {
  return { ...row, status: task?.status ?? null };
}
