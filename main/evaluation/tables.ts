import type { CaseResult, Evaluation } from '@shared/domain/evaluation';
import { entity, integer, json, key, optional, real, text } from '../store/columns';

export type CaseRow = CaseResult & {
  evaluationId: string;
  /** Set from before the case's folders are made, so that what a crash leaves can be found. */
  projectId: string | null;
};

export const evaluationTables = {
  evaluations: entity<Evaluation>('evaluations', {
    id: key(text),
    kind: text,
    status: text,
    model: text,
    options: json,
    swebench: optional(json),
    sandbox: optional(text),
    totals: json,
    error: optional(json),
    revision: integer,
    createdAt: text,
  }),
  evaluationCases: entity<CaseRow>('evaluation_cases', {
    evaluationId: key(text),
    position: key(integer),
    id: text,
    state: text,
    note: optional(text),
    projectId: optional(text),
    taskId: optional(text),
    patch: optional(text),
    testOutput: optional(text),
    rounds: integer,
    refusals: integer,
    inputTokens: integer,
    outputTokens: integer,
    costUsd: optional(real),
    durationMs: integer,
  }),
};
