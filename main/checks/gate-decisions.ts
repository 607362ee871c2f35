// What a person may decide about the quality gate of one change. No tool of a model leads here.
import { ForgeError } from '@shared/errors';
import { loadRecord } from '../tasks/record';
import type { TaskChange } from '../tasks/task-change';
import { findingKey, overrideKey } from './quality-gate';

export async function dismissFinding(task: TaskChange, index: number, dismissed: boolean): Promise<void> {
  const finding = (await loadRecord(task.tables, task.row)).patch?.review?.findings[index];
  if (!finding) {
    throw new ForgeError('INVALID_INPUT', `The review has no finding ${index + 1}.`, {
      detail: '"forgepilot show" numbers the findings that the gate counts.',
    });
  }
  const { options } = task.row;
  const key = findingKey(finding);
  const others = (options.dismissedFindings ?? []).filter((other) => other !== key);
  options.dismissedFindings = dismissed ? [...others, key] : others;
  const message = `The finding at ${finding.path}:${finding.line} is ${dismissed ? 'dismissed' : 'open again'}.`;
  task.emit({ type: 'notice', notice: 'qualityGate', message });
}

export async function overrideGate(task: TaskChange): Promise<void> {
  const record = await loadRecord(task.tables, task.row);
  if (!record.gate) return;
  task.row.options.gateOverride = overrideKey(record);
  task.emit({ type: 'notice', notice: 'qualityGate', message: 'The gate is overridden for this change.' });
}
