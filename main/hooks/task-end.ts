import type { Caller } from '@shared/domain/caller';
import { isRunning, type TaskStatus } from '@shared/domain/task-status';
import type { TaskActions } from '../tasks/actions';
import type { TaskServices } from '../tasks/context';
import type { Engine } from '../tasks/engine';
import type { TaskRef } from '../tasks/ledger';
import { fireInTask, hooksOfTask, tell } from './in-task';
import { matchedName, type Occasion } from './occasions';
import { stopOwnWorkers, withOwnWorker } from './own-worker';

const endings: TaskStatus[] = ['awaitingPatchApproval', 'completed', 'failed', 'cancelled'];

/** The work is over. Applying or discarding its change afterwards is no second end. */
function isEnd(from: TaskStatus, to: TaskStatus): boolean {
  return to === 'cancelled' ? !endings.includes(from) : isRunning(from) && endings.includes(to);
}

export function endOccasion(status: TaskStatus): Occasion {
  return { tool: '', aliases: [status, ...(status === 'awaitingPatchApproval' ? ['ready'] : [])], fields: {} };
}

/** Runs TaskEnd hooks in the task's turn, so that an apply waits for them. Returns what stops them with the broker. */
export function watchTaskEnds(services: TaskServices, engine: Engine, actions: TaskActions): () => Promise<void> {
  let isStopping = false;

  async function runHooks(ref: TaskRef, caller: Caller, status: TaskStatus): Promise<void> {
    const record = await services.ledger.read(ref);
    const shared = { ...services, ref, caller, commandEnv: caller.commandEnv, exec: services.supervisor.exec(null) };
    const occasion = endOccasion(status);
    const hooks = (await hooksOfTask(shared, record)).filter(
      (hook) => hook.event === 'TaskEnd' && matchedName(hook, occasion),
    );
    if (hooks.length === 0) return;
    const result = { ok: status !== 'failed' && status !== 'cancelled', text: record.row.summary ?? '', status };
    await withOwnWorker(services, async (exec) => {
      for (const hook of hooks) {
        if (isStopping) return;
        const context = { ...shared, exec };
        const { outcome, message } = await fireInTask(context, record, { hook, occasion, callId: null, result });
        if (outcome !== 'passed') await tell(context, `The hook ${hook.id} failed at the task's end. ${message}`);
      }
    });
  }

  services.ledger.watchers.add({
    watches: () => !isStopping,
    committed(events, _record, tenant) {
      for (const event of events) {
        if (event.type !== 'status-changed' || !isEnd(event.from, event.to)) continue;
        const ref = { tenant, id: event.taskId };
        const caller = engine.callerOf(ref);
        if (!caller) continue;
        actions
          .inTurn(ref, () => runHooks(ref, caller, event.to))
          .catch((error: unknown) =>
            services.log.failure({ module: 'tasks', operation: 'hooks', task: ref.id }, error),
          );
      }
    },
  });
  return () => {
    isStopping = true;
    return stopOwnWorkers(services);
  };
}
