import { randomUUID } from 'node:crypto';
import type { RequestReport } from '@shared/workers/agent';
import type { Tables } from '../store/store';
import type { ModelRequestRow } from './tables';

export type RequestOrigin = Pick<ModelRequestRow, 'taskId' | 'thread' | 'purpose' | 'profile' | 'model' | 'costUsd'>;

export async function recordRequest(tables: Tables, origin: RequestOrigin, report: RequestReport): Promise<void> {
  const { durationMs, firstTokenMs, httpStatus, errorCode, usage, shape, rawFile } = report;
  const startedAt = new Date(Date.now() - durationMs).toISOString();
  const outcome = { durationMs, firstTokenMs, httpStatus, errorCode, usage, shape, rawFile };
  await tables.modelRequests.insert({ id: randomUUID(), ...origin, startedAt, ...outcome });
}
