import { noGate } from '@shared/domain/checks';
import { formatCommand, parseCommandLine } from '@shared/domain/command-line';
import { isRunning } from '@shared/domain/task-status';
import { ForgeError } from '@shared/errors';
import { Like } from 'typeorm';
import { createChecksTask } from '../checks/alone';
import { dismissFinding, overrideGate } from '../checks/gate-decisions';
import { diagnosticsOf } from '../checks/readings';
import { getProject } from '../projects/projects';
import type { TaskRow } from '../store/rows';
import { startRecheck } from '../tasks/decisions';
import type { TaskRef } from '../tasks/ledger';
import { loadRecord, type TaskRecord } from '../tasks/record';
import type { TaskChange } from '../tasks/task-change';
import type { HandlerFactory } from './context';
import { taskRequests } from './task-requests';

function failedCommands({ row, checks }: TaskRecord): string[] {
  const failed = checks.filter(({ passed }) => !passed).map(({ command }) => command);
  if (failed.length > 0 && !isRunning(row.status)) return failed;
  const cause = isRunning(row.status) ? 'is still running' : 'has no failed check';
  throw new ForgeError('INVALID_TASK_STATE', `The task ${cause}, so there is nothing to run again.`, {
    detail: '"forgepilot checks run" runs all of the checks.',
  });
}

export const checksHandlers: HandlerFactory<'checks'> = (services, caller) => {
  const { store, ledger, engine, actions } = services;
  const { tenant } = caller.identity;
  const { about, present } = taskRequests(services, caller);

  async function start(ref: TaskRef): Promise<ReturnType<typeof present>> {
    engine.wake(ref, caller);
    return present(await ledger.read(ref));
  }

  async function decideOnChange(
    params: { taskId: string; seen?: number },
    decision: (task: TaskChange) => Promise<void>,
  ): Promise<ReturnType<typeof present>> {
    const request = await about(params);
    return present(await actions.whileHalted('apply', request, () => ledger.change(request.ref, decision)));
  }

  return {
    'checks.run': async (request) => start(await createChecksTask(services, caller, request)),
    'checks.latest': ({ projectId }) =>
      store.transact(tenant, async (tables) => {
        const options = Like('%"checksOnly":true%') as unknown as TaskRow['options'];
        const row = await tables.tasks.first({ projectId, mode: 'analyze', options }, { number: 'DESC' });
        return row && present(await loadRecord(tables, row));
      }),
    'checks.rerunFailed': async (params) => {
      const request = await about(params);
      const record = await ledger.read(request.ref);
      const checks = failedCommands(record);
      const { id, projectId, options } = record.row;
      if (options.checksOnly)
        return start(await createChecksTask(services, caller, { projectId, checks, base: options.base }, id));
      const rerun = async (task: TaskChange): Promise<void> => {
        await startRecheck(task);
        task.row.options.rerunsFailuresOf = id;
      };
      return present(await actions.decide('recheck', request, rerun));
    },
    'checks.rerunAll': async (params) => {
      const request = await about(params);
      let { row } = await ledger.read(request.ref);
      // The user's files are not those that such a task's checks are about.
      if (isRunning(row.status) || (row.worktree && !row.options.inPlace && !row.options.checksOnly))
        return present(await actions.decide('recheck', request, startRecheck));
      while (row.options.checksOnly && row.options.rerunsFailuresOf) {
        const id: string = row.options.rerunsFailuresOf;
        const earlier: TaskRow | null = await store.transact(tenant, ({ tasks }) => tasks.first({ id }));
        // Where it has expired, the project's own checks are all that there are.
        row = earlier ?? { ...row, options: { ...row.options, checks: [], rerunsFailuresOf: undefined } };
      }
      const { checks, checksOnly, base } = row.options;
      const anew = { checks: checks.length > 0 ? checks.map(formatCommand) : undefined, ...(checksOnly && { base }) };
      return start(await createChecksTask(services, caller, { projectId: row.projectId, ...anew }));
    },
    'checks.diagnostics': async (params) => {
      const { id } = (await about(params)).ref;
      return store.transact(tenant, (tables) => diagnosticsOf(tables, id, Number(params.runId)));
    },

    'checks.gate': ({ projectId }) =>
      store.transact(tenant, async (tables) => {
        await getProject(tables, projectId);
        return (await tables.qualityGates.first({ projectId }))?.gate ?? noGate;
      }),
    'checks.setGate': ({ projectId, gate: given }) =>
      store.transact(tenant, async (tables) => {
        await getProject(tables, projectId);
        const requiredChecks = [...new Set(given.requiredChecks.map(parseCommandLine).map(formatCommand))];
        const gate = { ...given, requiredChecks };
        await tables.qualityGates.delete({ projectId });
        if (requiredChecks.length > 0 || gate.minCoverage !== null || gate.maxSeverity !== null)
          await tables.qualityGates.insert({ projectId, gate });
        return gate;
      }),
    'checks.dismissFinding': (params) =>
      decideOnChange(params, (task) => dismissFinding(task, params.index, params.dismissed)),
    'checks.overrideGate': (params) => decideOnChange(params, overrideGate),
  };
};
