import type { checkFields } from '@shared/domain/checks';
import type { Task } from '@shared/domain/task';
import type { TaskRecord } from '../tasks/record';
import { judgeGate } from './quality-gate';

export function presentChecks(record: TaskRecord): Pick<Task, keyof typeof checkFields> {
  const { checksOnly = false, newTests } = record.row.options;
  const isCurrent = newTests !== undefined && newTests.tree === record.patch?.tree;
  return {
    checksOnly,
    gate: judgeGate(record),
    newTests: isCurrent ? { onlyTests: newTests.onlyTests, tests: newTests.tests } : null,
  };
}

/** Whether the project's quality gate lets a change be applied without a person's word. */
export function passesGate(record: TaskRecord): boolean {
  return judgeGate(record)?.passed ?? true;
}
