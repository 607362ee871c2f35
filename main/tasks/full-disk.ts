import { setTimeout as sleep } from 'node:timers/promises';
import { ForgeError } from '@shared/errors';
import type { Landings } from '../landing/landings';
import { releaseReserve } from '../store/reserve';
import type { TaskActions } from './actions';
import type { TaskServices } from './context';
import type { Engine } from './engine';
import type { TaskRef } from './ledger';
import { findWriting, interruptTask, settleUnattended } from './recovery';

/** Soon enough that a task can be resumed as soon as the user has made room. */
const RETRY_MS = 1000;

/**
 * A task cannot record its own failure in a database that takes no writes, and would seem to run for ever. So once a
 * write finds no room, all tasks are halted, and marked as soon as that can be written. Returns the way to stop.
 */
export function guardAgainstFullDisk(
  services: TaskServices & { engine: Engine; actions: TaskActions; landings: Landings },
): () => Promise<void> {
  const { store, engine, actions, landings, dataFolder, log } = services;
  const cause = new ForgeError('DATABASE_ERROR', `The disk that holds ${dataFolder} is full.`, {
    detail: "The task's work so far is kept. Make room on that disk, then resume it.",
    recoverable: true,
  });
  const landingCause = new ForgeError(cause.code, cause.message, {
    detail: 'Nothing was written. Make room on that disk, then land the tasks again.',
    recoverable: true,
  });
  const stopped = new AbortController();
  const unmarked = new Map<string, TaskRef>();
  let halted: Promise<unknown> = Promise.resolve();
  let isNeeded = false;
  let handling: Promise<void> | null = null;

  async function markHalted(): Promise<void> {
    // A halt that ended after its task was marked would have it marked again, though it may have been resumed by then.
    for (let awaited; awaited !== halted;) await (awaited = halted);
    // Only now, or the tasks would use it up.
    await releaseReserve(dataFolder);
    for (const ref of unmarked.values()) {
      await interruptTask(services, ref, cause);
      unmarked.delete(ref.id);
    }
    await landings.interruptAll(landingCause);
    const writing = await findWriting(services);
    // Those that are still being written settle themselves.
    await actions.drained();
    for (const ref of writing) {
      const { project } = await services.ledger.read(ref);
      await services.userFileWrites(project.path, () => settleUnattended(services, ref));
    }
  }

  async function handle(): Promise<void> {
    while (isNeeded && !stopped.signal.aborted) {
      isNeeded = false;
      await markHalted().catch((error: unknown) => log.failure({ module: 'tasks', operation: 'fullDisk' }, error));
      if (isNeeded) await sleep(RETRY_MS, null, { signal: stopped.signal }).catch(() => {});
    }
    handling = null;
  }

  store.on('outOfRoom', () => {
    if (stopped.signal.aborted) return;
    const halting = engine.haltAll({}).then((refs) => refs.forEach((ref) => unmarked.set(ref.id, ref)));
    halted = Promise.allSettled([halted, halting]).then(() => {});
    isNeeded = true;
    handling ??= handle();
  });
  return async () => (stopped.abort(), void (await handling));
}
