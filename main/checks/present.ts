import type { checkFields } from '@shared/domain/checks';
import type { Task } from '@shared/domain/task';
import type { TaskRecord } from '../tasks/record';
import { judgeGate } from './quality-gate';

export function presentChecks(record: TaskRecord): Pick<Task, keyof typeof checkFields> {
  const { checksOnly = false, newTests = null, triedTestsOn, rerunsFailuresOf } = record.row.options;
  return {
    checksOnly,
    ...(checksOnly && rerunsFailuresOf && { failuresOf: rerunsFailuresOf }),
    gate: judgeGate(record),
    newTests: triedTestsOn === record.patch?.tree ? newTests : null,
  };
}

/** Whether the project's quality gate lets a change be applied without a person's word. */
export function passesGate(record: TaskRecord): boolean {
  return judgeGate(record)?.passed ?? true;
}
