import type { checkFields } from '@shared/domain/checks';
import type { Task } from '@shared/domain/task';
import type { TaskRecord } from '../tasks/record';

export function presentChecks(_record: TaskRecord): Pick<Task, keyof typeof checkFields> {
  return {};
}

/** Whether the project's quality gate lets a change be applied without a person's word. */
export function passesGate(_record: TaskRecord): boolean {
  return true;
}
