import type { TaskCommit } from '@shared/domain/commit';
import { ForgeError } from '@shared/errors';
import { requireGate } from '../checks/quality-gate';
import { requirePredecessors } from '../groups/predecessors';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { execScope, type TaskContext } from '../tasks/context';
import { requireWritable, settleWrite } from '../tasks/user-files';
import { commitTask, recordCommit } from './commits';

async function pick(context: TaskContext, commit: TaskCommit): Promise<void> {
  const scope = execScope(context, await context.ledger.read(context.ref));
  const picked = await onceMoreIfWorkerDies(() => context.exec.call('cherryPick', { scope, commit: commit.id }));
  await recordCommit(context, { ...commit, state: 'picked', picked });
}

/** To recovery it is an apply, so a crash leaves all of the change in the user's files or none of it. */
export async function cherryPickTask(context: TaskContext, message?: string): Promise<void> {
  const { ledger, ref } = context;
  const record = await ledger.read(ref);
  requireGate(record);
  await context.store.transact(ref.tenant, (tables) => requirePredecessors(tables, record.row));
  const commit = await commitTask(context, message);
  await context.userFileWrites(record.project.path, async () => {
    await ledger.change(ref, ({ row }) => {
      row.writing = 'apply';
      row.commit = { ...commit, state: 'picking' };
    });
    try {
      await pick(context, commit);
    } finally {
      await settleWrite(context);
    }
  });
}

export async function finishCherryPick(context: TaskContext): Promise<void> {
  const { row, project } = await context.ledger.read(context.ref);
  const { commit, status } = row;
  requireWritable(project);
  if (status !== 'completed' || commit?.state !== 'picking') {
    throw new ForgeError('INVALID_TASK_STATE', 'The task has no cherry-pick left to finish.');
  }
  await context.userFileWrites(project.path, () => pick(context, commit));
}
