import type { ModelProfile } from '@shared/domain/model';
import type { ModelPurpose } from '@shared/domain/vocabulary';
import type { RequestReport } from '@shared/workers/agent';
import { boolean, entity, integer, json, key, optional, real, text } from '../store/columns';

export interface ModelProfileRow extends ModelProfile {
  keychainAccount: string | null;
  isDefault: boolean;
}

/** One attempt at one request. What was said is not here: `shape` says how to rebuild it from `thread`. */
export interface ModelRequestRow extends RequestReport {
  id: string;
  taskId: string | null;
  thread: string | null;
  purpose: ModelPurpose;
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
    isDefault: boolean,
    createdAt: text,
  }),
  modelRequests: entity<ModelRequestRow>('model_requests', {
    id: key(text),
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
};
