import type { RequestPurpose, UsageTotals } from '@shared/api/usage';
import type { ModelOptions, ModelProfile, ProfileHeader } from '@shared/domain/model';
import type { RequestReport } from '@shared/workers/agent';
import { boolean, entity, integer, json, key, optional, real, text } from '../store/columns';

export interface StoredHeader extends ProfileHeader {
  keychainAccount?: string;
}

export interface ModelProfileRow extends Omit<ModelProfile, keyof ModelOptions | 'local'> {
  keychainAccount: string | null;
  options: ModelOptions;
  headers: StoredHeader[];
  isDefault: boolean;
}

/** Running sums, so that no report has to read every request. */
export interface ModelUsageRow {
  /** `day:` and a date in UTC, or `task:` and an id. */
  scope: string;
  purpose: RequestPurpose;
  /** Empty for the environment's model. */
  profile: string;
  model: string;
  totals: UsageTotals;
}

/** One attempt at one request. What was said is not here: `shape` says how to rebuild it from `thread`. */
export interface ModelRequestRow extends RequestReport {
  id: string;
  /** Counts a tenant's requests as they end. */
  number: number;
  taskId: string | null;
  thread: string | null;
  purpose: RequestPurpose;
  profile: string | null;
  model: string;
  costUsd: number | null;
  startedAt: string;
}

export const modelTables = {
  modelProfiles: entity<ModelProfileRow>('model_profiles', {
    tenant: key(text),
    name: key(text),
    provider: text,
    baseUrl: text,
    model: text,
    keySource: text,
    keychainAccount: optional(text),
    contextWindow: optional(integer),
    prices: optional(json),
    options: json,
    headers: json,
    lastCheck: optional(json),
    isDefault: boolean,
    createdAt: text,
  }),
  modelRequests: entity<ModelRequestRow>('model_requests', {
    id: key(text),
    number: integer,
    taskId: optional(text),
    thread: optional(text),
    purpose: text,
    profile: optional(text),
    model: text,
    costUsd: optional(real),
    startedAt: text,
    durationMs: integer,
    firstTokenMs: optional(integer),
    httpStatus: optional(integer),
    errorCode: optional(text),
    usage: optional(json),
    shape: optional(json),
    rawFile: optional(text),
  }),
  modelUsage: entity<ModelUsageRow>('model_usage', {
    tenant: key(text),
    scope: key(text),
    purpose: key(text),
    profile: key(text),
    model: key(text),
    totals: json,
  }),
};
