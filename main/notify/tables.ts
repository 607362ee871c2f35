import type { Delivery } from '@shared/domain/notify';
import type { TaskStatus } from '@shared/domain/task-status';
import type { TaskMode } from '@shared/domain/vocabulary';
import type { ErrorData } from '@shared/errors';
import { boolean, entity, integer, json, key, optional, text } from '../store/columns';
import type { TaskRow } from '../store/rows';

/** A webhook's `task`: as it was at the change, and without its goal, plan or diff. Receivers depend on these fields. */
export interface TaskNews {
  id: string;
  projectId: string;
  projectName: string;
  title: string;
  mode: TaskMode;
  status: TaskStatus;
  previousStatus: TaskStatus;
  /** Of the change's event. */
  sequence: number;
  error: Pick<ErrorData, 'code' | 'message'> | null;
  usage: TaskRow['usage'];
  createdBy: string;
  createdAt: string;
}

export interface DeliveryRow extends Omit<Delivery, 'status'> {
  /** Orders a tenant's deliveries. */
  number: number;
  task: TaskNews | null;
  /** Whether the task was run by a client in offline mode. */
  offline: boolean;
}

/** An inbound request that has been taken, for as long as it could come again. */
export interface ReceiptRow {
  digest: string;
  expiresAt: string;
}

export const notifyTables = {
  deliveries: entity<DeliveryRow>('deliveries', {
    tenant: key(text),
    number: key(integer),
    id: text,
    channel: text,
    event: text,
    taskId: optional(text),
    task: optional(json),
    offline: boolean,
    state: text,
    attempts: integer,
    nextAttemptAt: optional(text),
    error: optional(json),
    createdAt: text,
  }),
  inboundReceipts: entity<ReceiptRow>('inbound_receipts', { tenant: key(text), digest: key(text), expiresAt: text }),
};
