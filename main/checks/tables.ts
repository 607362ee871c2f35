import type { CheckKind } from '@shared/domain/vocabulary';
import type { ErrorCode } from '@shared/errors';
import { entity, integer, key, optional, text } from '../store/columns';

export interface CheckOptions {
  /** The task runs the checks and nothing else. No model takes part. */
  checksOnly?: true;
}

export interface CommandRunRow {
  taskId: string;
  number: number;
  callId: string | null;
  command: string;
  cwd: string;
  checkKind: CheckKind | null;
  /** The tree that a check is evidence for; null for other commands, and for a check that was cut short. */
  tree: string | null;
  exitCode: number | null;
  errorCode: ErrorCode | null;
  startedAt: string;
  /** Null while it runs. */
  durationMs: number | null;
}

export const checkTables = {
  commandRuns: entity<CommandRunRow>('command_runs', {
    taskId: key(text),
    number: key(integer),
    callId: optional(text),
    command: text,
    cwd: text,
    checkKind: optional(text),
    tree: optional(text),
    exitCode: optional(integer),
    errorCode: optional(text),
    startedAt: text,
    durationMs: optional(integer),
  }),
};
