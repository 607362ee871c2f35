import path from 'node:path';
import type { Change } from '@shared/domain/changes';
import { findTool } from '@shared/tools';
import { MoreThan } from 'typeorm';
import { fileMatcher, plannedFiles } from '../gate/grant';
import type { Tables } from '../store/store';
import type { TaskRecord } from './record';

/** The latest reason that the coder gave for each path that it wrote since the last patch, which holds the earlier ones. */
async function reasonsByPath({ events }: Tables, taskId: string): Promise<Map<string, string>> {
  const reasons = new Map<string, string>();
  const lastPatch = await events.first({ taskId, type: 'changes-updated' }, { sequence: 'DESC' });
  const where = { taskId, type: 'tool-start', sequence: MoreThan(lastPatch?.sequence ?? 0) } as const;
  for (const { body } of await events.find(where, { order: { sequence: 'ASC' } })) {
    if (body.type !== 'tool-start' || !body.reason) continue;
    const tool = findTool(body.tool);
    if (tool?.home !== 'exec' || tool.idempotent) continue;
    for (const file of body.subject.split(/, | → /)) reasons.set(path.posix.normalize(file), body.reason);
  }
  return reasons;
}

function fingerprint({ operation, from, hunks }: Change): string {
  return JSON.stringify([operation, from, hunks.map(({ id }) => id)]);
}

/** Adds to each changed file what only the log knows: why it was changed, for which step, and whether by hand. */
export async function annotate(
  tables: Tables,
  { row, plan, patch }: TaskRecord,
  changes: Change[],
  byHand: boolean,
): Promise<Change[]> {
  const reasons = await reasonsByPath(tables, row.id);
  const steps =
    plan?.content.steps.map((step) => fileMatcher({ files: plannedFiles({ goal: '', steps: [step] }) })) ?? [];
  const earlier = new Map(patch?.changes.map((change) => [change.path, change]));
  return changes.map((change) => {
    const before = earlier.get(change.path);
    const editedByHand = before?.editedByHand || (byHand && (!before || fingerprint(before) !== fingerprint(change)));
    const reason = reasons.get(change.path) ?? before?.reason;
    const step = steps.findIndex((names) => names(change.path)) + 1;
    return { ...change, ...(editedByHand && { editedByHand }), ...(reason && { reason }), ...(step > 0 && { step }) };
  });
}
