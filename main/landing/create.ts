import { randomUUID } from 'node:crypto';
import type { Caller } from '@shared/domain/caller';
import { ForgeError } from '@shared/errors';
import { requirePredecessors } from '../groups/predecessors';
import type { LandingRow } from '../store/rows';
import { recordHandEdits } from '../tasks/changes';
import { choiceKey } from '../tasks/choice';
import type { TaskContext } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { requireCommands, requireWritable } from '../tasks/user-files';
import { requireChecksAllowed } from '../tools/engine-checks';
import { editedByHand, requireLandable } from './refusals';
import { notYetRun, unionOfChecks } from './trial';

function readAll(tasks: TaskContext[]): Promise<TaskRecord[]> {
  return Promise.all(tasks.map(({ ledger, ref }) => ledger.read(ref)));
}

/** Returns the id of their project. */
function requireLandableTogether(records: TaskRecord[]): string {
  const [project, other] = new Map(records.map(({ project }) => [project.id, project])).values();
  if (!project || other) {
    throw new ForgeError('INVALID_INPUT', 'The tasks belong to different projects.', {
      detail: "Land each project's tasks by themselves.",
    });
  }
  records.forEach(requireLandable);
  requireWritable(project);
  if (unionOfChecks(records).length > 0) requireCommands(project);
  return project.id;
}

/** A new landing of these tasks, which is not yet stored. The caller holds the turn of each. */
export async function draftLanding(
  tasks: TaskContext[],
  caller: Caller,
  apply: boolean,
): Promise<{ row: LandingRow; records: TaskRecord[] }> {
  requireLandableTogether(await readAll(tasks));
  const ids = tasks.map(({ ref }) => ref.id);
  for (const { store, ledger, ref } of tasks) {
    const task = await ledger.row(ref);
    await store.transact(ref.tenant, (tables) => requirePredecessors(tables, task, ids));
  }
  const wereEdited: boolean[] = [];
  for (const task of tasks) wereEdited.push(await recordHandEdits(task));
  const records = await readAll(tasks);
  const edited = records[wereEdited.indexOf(true)];
  // A trial takes them in, as a recheck does, but nothing is applied that the user has had no chance to see.
  if (edited && apply) throw editedByHand(edited);
  for (const [index, task] of tasks.entries()) {
    await requireChecksAllowed({ ...task, caller }, records[index]?.row.options.checks ?? []);
  }

  const now = new Date().toISOString();
  const row: LandingRow = {
    id: randomUUID(),
    projectId: requireLandableTogether(records),
    createdBy: caller.identity.user,
    tasks: records.map((record) => ({ id: record.row.id, title: record.row.title, choice: choiceKey(record) })),
    status: 'merging',
    apply,
    conflicts: [],
    setup: null,
    checks: unionOfChecks(records).map(notYetRun),
    userTree: null,
    tree: null,
    stale: false,
    warnings: [],
    applied: null,
    error: null,
    createdAt: now,
    updatedAt: now,
  };
  return { row, records };
}
