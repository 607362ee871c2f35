import { formatCommand } from '@shared/domain/command-line';
import { modeEdits } from '@shared/domain/vocabulary';
import type { TaskRun } from '../tasks/context';
import { chooseChecks } from '../tasks/create';
import type { TaskRecord } from '../tasks/record';

function missingChecks({ row, gate }: TaskRecord): string[] {
  const own = row.options.checks.map(formatCommand);
  return gate?.requiredChecks.filter((line) => !own.includes(line)) ?? [];
}

export function lacksRequiredChecks(record: TaskRecord): boolean {
  const { mode } = record.row;
  return (modeEdits(mode) || mode === 'plan') && missingChecks(record).length > 0;
}

/** Whatever checks a task was started with, those that the project requires run too. */
export async function addRequiredChecks(run: TaskRun, record: TaskRecord): Promise<void> {
  const missing = missingChecks(record);
  await run.ledger.change(run.ref, (task) => {
    task.row.options.checks.push(...chooseChecks(missing, record.project));
    task.emit({ type: 'notice', notice: 'qualityGate', message: `The project also requires: ${missing.join(', ')}.` });
  });
}
