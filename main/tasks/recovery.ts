import { isRunning, workingStatuses } from '@shared/domain/task-status';
import { ForgeError, toErrorData } from '@shared/errors';
import { commandEnvironment } from '@shared/node/command-environment';
import { In, IsNull, Not } from 'typeorm';
import { recordWorkSoFar } from './changes';
import { finishCommandRun } from './commands';
import type { TaskContext, TaskServices } from './context';
import type { TaskRef } from './ledger';
import { settleWrite } from './user-files';

const error = toErrorData(
  new ForgeError('PROCESS_EXITED', 'ForgePilot stopped while this task was running.', {
    detail: 'Its work so far is kept. Resume it to go on.',
    recoverable: true,
  }),
);

/** No caller is there, so git runs in the broker's own environment. */
function unattended(services: TaskServices, ref: TaskRef): TaskContext {
  return { ...services, ref, exec: services.supervisor.exec(null), commandEnv: commandEnvironment(process.env) };
}

export async function interruptTask(services: TaskServices, ref: TaskRef): Promise<void> {
  await recordWorkSoFar(unattended(services, ref));
  await services.ledger.change(ref, async (task) => {
    if (!isRunning(task.row.status)) return;
    for (const { number } of await task.tables.commandRuns.find({ taskId: ref.id, durationMs: IsNull() })) {
      await finishCommandRun(task, number, { exitCode: null, error, durationMs: 0 });
    }
    task.moveTo('interrupted');
    task.row.error = error;
    task.emit({ type: 'interrupted', error });
  });
}

/** Puts right what a broker that died left behind. Nothing goes on by itself: its key and its `PATH` died with it. */
export async function recoverTasks(services: TaskServices): Promise<void> {
  const { store, log } = services;
  for (const tenant of await store.tenantsWithTasks()) {
    for (const { id } of await store.transact(tenant, ({ tasks }) => tasks.find({ writing: Not(IsNull()) }))) {
      await settleWrite(unattended(services, { tenant, id })).catch((cause: unknown) =>
        log.failure({ module: 'tasks', operation: 'recover', task: id }, cause),
      );
    }
    const running = await store.transact(tenant, ({ tasks }) =>
      tasks.find({ status: In(['queued', ...workingStatuses]) }),
    );
    for (const { id } of running) await interruptTask(services, { tenant, id });
  }
}
