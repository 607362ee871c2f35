import type { BrokerProtocol } from '@shared/api';
import type { Caller } from '@shared/domain/caller';
import { formatCommand } from '@shared/domain/command-line';
import { checksOf } from '@shared/domain/project-checks';
import { ForgeError, toErrorData } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import { getProject } from '../projects/projects';
import type { TaskRun, TaskServices } from '../tasks/context';
import { chooseChecks, createTask } from '../tasks/create';
import type { TaskRef } from '../tasks/ledger';
import type { TaskRecord } from '../tasks/record';
import { requireCommands } from '../tasks/user-files';
import { checksToRun, runFailedFirst } from './parts';
import { inScratch, requireCheckAllowed } from './scratch';

export async function createChecksTask(
  services: TaskServices,
  caller: Caller,
  { projectId, checks: lines, base }: Params<BrokerProtocol, 'checks.run'>,
  rerunsFailuresOf?: string,
): Promise<TaskRef> {
  const { project, required } = await services.store.transact(caller.identity.tenant, async (tables) => ({
    project: await getProject(tables, projectId),
    required: (await tables.qualityGates.first({ projectId }))?.gate.requiredChecks ?? [],
  }));
  requireCommands(project);
  const checks = chooseChecks(lines ?? [...checksOf(project).map(formatCommand), ...required], project);
  if (checks.length === 0) {
    throw new ForgeError('INVALID_INPUT', 'No checks were found in this project.', {
      detail: 'Name one, as in: forgepilot checks run --check "make test".',
    });
  }
  const goal = rerunsFailuresOf ? 'Run the failed checks again' : 'Run the checks';
  return createTask(
    services,
    caller,
    { projectId, goal, mode: 'analyze', base },
    {
      withoutModel: true,
      prepare({ row }) {
        row.options = { ...row.options, checks, checksOnly: true, rerunsFailuresOf };
        row.resumeAt = 'validating';
        return Promise.resolve();
      },
    },
  );
}

/** The one step of such a task. It completes whether or not the checks pass. */
export async function checkAlone(run: TaskRun, record: TaskRecord): Promise<void> {
  const due = await checksToRun(run, record);
  await inScratch(run, record, record.row.options.base, async (scope) => {
    for (const next of due) {
      await requireCheckAllowed(run, next.check);
      await runFailedFirst(run, next, { scope, tree: scope.worktree.baseTree });
    }
  });
  const failed = (await run.ledger.read(run.ref)).checks.filter(({ passed }) => !passed).map(({ command }) => command);
  await run.ledger.change(run.ref, (task) => {
    task.complete();
    if (failed.length === 0) return;
    const detail = 'A task in the mode "fix" starts from these failures.';
    task.row.error = toErrorData(
      new ForgeError('PATCH_VALIDATION_FAILED', `${failed.join(' and ')} failed.`, { detail }),
    );
  });
}
