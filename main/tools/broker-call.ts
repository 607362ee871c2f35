import { ForgeError, toErrorData } from '@shared/errors';
import type { ToolHandlers, ToolsOf } from '@shared/tools';
import type { ToolCallRow } from '../store/rows';
import type { TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import type { TaskChange } from '../tasks/task-change';
import type { Turn } from '../tasks/turn-kind';
import { failure, type ToolResult } from './call-log';

/** A turn inside the call under way. It is handed in, because turns call tools. */
export type RunTurn = (turn: Turn) => Promise<'replied' | 'stopped'>;

export interface CallContext {
  run: TaskRun;
  record: TaskRecord;
  call: ToolCallRow;
  runTurn: RunTurn;
}

/** Runs in the transaction that records the call's result. Null leaves the call waiting for the user. */
export type Settlement = (task: TaskChange) => ToolResult | null | Promise<ToolResult | null>;

export function refusal(message: string, detail: string): ToolResult {
  return failure(toErrorData(new ForgeError('INVALID_INPUT', message, { detail })));
}

export type BrokerTools<Name extends ToolsOf<'broker'>> = Pick<ToolHandlers<'broker', CallContext, Settlement>, Name>;
