import { trialStatuses } from '@shared/domain/landing-rules';
import { ForgeError, toErrorData } from '@shared/errors';
import { In } from 'typeorm';
import type { TaskServices } from '../tasks/context';
import type { TaskRef } from '../tasks/ledger';
import { unattended } from '../tasks/recovery';
import { closeWorktree } from '../tasks/worktrees';
import { type LandingContext, landingScope } from './context';
import { readLanding } from './record';
import { settleLanding } from './settle';
import { endTrial } from './trial';

export const brokerStopped = new ForgeError('PROCESS_EXITED', 'ForgePilot stopped during the trial.', {
  detail: 'Nothing was written, and the tasks are as they were. Land them again.',
  recoverable: true,
});

export async function findUnfinished({ store }: TaskServices): Promise<TaskRef[]> {
  const refs: TaskRef[] = [];
  const where = { status: In([...trialStatuses, 'applying']) };
  for (const tenant of await store.tenantsWithTasks()) {
    for (const { id } of await store.transact(tenant, ({ landings }) => landings.find(where)))
      refs.push({ tenant, id });
  }
  return refs;
}

/** For a landing that nothing works on any more. */
export async function recoverLanding(context: LandingContext, cause = brokerStopped): Promise<void> {
  const row = await readLanding(context);
  const scope = await landingScope(context, row);
  if (!trialStatuses.includes(row.status))
    return void (await context.userFileWrites(scope.projectPath, () => settleLanding(context)));
  await closeWorktree(context, scope);
  await endTrial(context, cause.code === 'CANCELLED' ? 'cancelled' : 'interrupted', toErrorData(cause));
}

/** Puts right what a broker that died left behind. One whose folder is gone must not keep the others from that. */
export async function recoverLandings(services: TaskServices): Promise<void> {
  for (const ref of await findUnfinished(services)) {
    await recoverLanding(unattended(services, ref)).catch((error: unknown) =>
      services.log.failure({ module: 'tasks', operation: 'recoverLanding', task: ref.id }, error),
    );
  }
}
