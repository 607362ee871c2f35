import type { Diagnostic } from '@shared/domain/checks';
import { hasCode } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import type { ExecChecksProtocol, RunReading } from '@shared/workers/exec-checks';
import type { Tables } from '../store/store';
import type { TaskRun } from '../tasks/context';
import type { TaskChange } from '../tasks/task-change';

/** For work that only adds to what is known. A stop, and a worker's death, are for the engine to deal with. */
export function rethrowIfStopped({ signal }: TaskRun, error: unknown): void {
  if (signal.aborted || hasCode(error, 'PROCESS_EXITED')) throw error;
}

/** A check's exit code stands even where its output cannot be read. */
export async function readRun(run: TaskRun, params: Params<ExecChecksProtocol, 'readRun'>): Promise<RunReading | null> {
  return run.exec.call('readRun', params).catch((error: unknown) => {
    run.log.failure({ module: 'tasks', operation: 'readRun', task: run.ref.id }, error);
    return null;
  });
}

export async function saveReading(
  { row, tables, redactor }: TaskChange,
  number: number,
  reading: RunReading,
): Promise<void> {
  const run = { taskId: row.id, number };
  const diagnostics = reading.diagnostics.map(({ message, test, code, ...rest }) => ({
    ...rest,
    message: redactor.redact(message),
    ...(test && { test: redactor.redact(test) }),
    ...(code && { code: redactor.redact(code) }),
  }));
  await tables.commandRuns.update(run, { summary: reading.summary });
  await tables.runDiagnostics.delete(run);
  if (diagnostics.length > 0) await tables.runDiagnostics.insert({ ...run, diagnostics });
}

export async function diagnosticsOf({ runDiagnostics }: Tables, taskId: string, number: number): Promise<Diagnostic[]> {
  return (await runDiagnostics.first({ taskId, number }))?.diagnostics ?? [];
}
