import type { Caller } from '@shared/domain/caller';
import { isWorking } from '@shared/domain/task-status';
import { ForgeError } from '@shared/errors';
import { hasMcpServers, stopMcpServers } from '../mcp/running';
import { environmentNamesModel } from '../models/connection';
import { requireLiveToken } from '../queue/admission';
import type { FairQueue } from '../queue/fair-queue';
import { mandateOf } from '../queue/mandate';
import { readSettings } from '../settings';
import type { TaskRun, TaskServices } from './context';
import { advance, failTask } from './drive';
import { hasJobs, keepsJobs, stopJobs } from './jobs';
import type { TaskRef } from './ledger';
import type { TaskChange } from './task-change';

/** After a pause or a cancel an edit under way may finish, but within the promised second its worker is ended. */
const HALT_GRACE_MS = 700;
/** When a newer build takes over, running tools get this long, as nobody asked for them to be stopped. */
const HANDOVER_GRACE_MS = 10_000;

interface Drive {
  ref: TaskRef;
  controller: AbortController;
  done: Promise<void>;
  /** The task was woken while this drive may already have been ending. */
  again: boolean;
}

/** Drives each running task in the background. A task that waits for a person has no drive, and no process but those of its background jobs and MCP servers. */
export class Engine {
  private readonly drives = new Map<string, Drive>();
  /** Who last moved each task. It can hold a key, so it is only ever in memory. */
  private readonly callers = new Map<string, Caller>();

  constructor(
    private readonly services: TaskServices,
    readonly queue: FairQueue,
  ) {}

  get isIdle(): boolean {
    return this.drives.size === 0 && !hasJobs();
  }

  /** Sees that a task which has just been put in a running status is driven, with the caller's model and `PATH`. */
  wake(ref: TaskRef, caller: Caller): void {
    this.remember(ref, caller);
    const drive = this.drives.get(ref.id);
    if (drive) drive.again = true;
    else this.start(ref);
  }

  /** Notes in whose name a task goes on. */
  remember(ref: TaskRef, caller: Caller): void {
    this.services.ledger.redactor.remember(caller.model.apiKey);
    this.callers.set(ref.id, this.carriedOn(ref.id, caller));
  }

  /** Stores with a queued task in whose name it is to run after a restart. One that began without a mandate gets none. */
  renewMandate({ row }: TaskChange, caller: Caller): void {
    if (row.status === 'queued' && row.options.mandate) row.options.mandate = mandateOf(this.carriedOn(row.id, caller));
  }

  callerOf(ref: TaskRef): Caller | undefined {
    return this.callers.get(ref.id);
  }

  /** Drops the key of a task that cannot go on. */
  forget(ref: TaskRef): void {
    this.callers.delete(ref.id);
  }

  /** Ends the model stream and the commands of a task, and returns once nothing works on it. Its status is left alone. */
  async halt(ref: TaskRef, { atToolBoundary = false } = {}): Promise<void> {
    const drive = this.drives.get(ref.id);
    if (!drive) return this.release(ref);
    const { supervisor } = this.services;
    drive.controller.abort(new ForgeError('CANCELLED', 'The task was stopped.', { recoverable: true }));
    const grace = atToolBoundary ? HANDOVER_GRACE_MS : HALT_GRACE_MS;
    const deadline = setTimeout(() => void supervisor.stopWorker('exec', ref.id), grace);
    await Promise.all([
      supervisor.stopWorker('agent', ref.id),
      atToolBoundary || supervisor.stopCommands(ref.id),
      drive.done,
    ]);
    clearTimeout(deadline);
  }

  /** Returns the tasks that were being driven. */
  async haltAll(options: { atToolBoundary?: boolean }): Promise<TaskRef[]> {
    const refs = [...this.drives.values()].map(({ ref }) => ref);
    await Promise.all(refs.map((ref) => this.halt(ref, options)));
    await stopJobs();
    return refs;
  }

  private carriedOn(taskId: string, caller: Caller): Caller {
    const earlier = this.callers.get(taskId);
    // A task begun in a terminal with a model in its environment can be carried on in a window that has none.
    const own =
      earlier?.identity.user === caller.identity.user && earlier.tokenId === caller.tokenId ? earlier : caller;
    const { model } = environmentNamesModel(caller) || caller.model.apiKey ? caller : own;
    return { ...caller, model, variables: { ...own.variables, ...caller.variables } };
  }

  private start(ref: TaskRef): void {
    const { log } = this.services;
    const controller = new AbortController();
    const done = this.drive(ref, controller.signal)
      .catch((error: unknown) => log.failure({ module: 'tasks', operation: 'drive', task: ref.id }, error))
      .then(() => this.rest(ref, controller.signal))
      .then(() => {
        this.drives.delete(ref.id);
        if (drive.again && !controller.signal.aborted) this.start(ref);
      });
    const drive: Drive = { ref, controller, done, again: false };
    this.drives.set(ref.id, drive);
  }

  private async rest(ref: TaskRef, signal: AbortSignal): Promise<void> {
    const { ledger, supervisor } = this.services;
    const row =
      (hasJobs(ref) || hasMcpServers(ref)) && !signal.aborted ? await ledger.row(ref).catch(() => null) : null;
    // The answer may have come already.
    const goesOn = row !== null && (keepsJobs.includes(row.status) || isWorking(row.status));
    if (goesOn) await supervisor.stopWorker('agent', ref.id);
    if (!goesOn || signal.aborted) await this.release(ref);
  }

  private async release(ref: TaskRef): Promise<void> {
    await Promise.all([stopJobs(ref), stopMcpServers(ref)]);
    await this.services.supervisor.release(ref.id);
  }

  private async drive(ref: TaskRef, signal: AbortSignal): Promise<void> {
    const { services, callers } = this;
    const firstCaller = callers.get(ref.id);
    if (!firstCaller) return;
    const run = (): TaskRun => {
      const caller = callers.get(ref.id) ?? firstCaller;
      return {
        ...services,
        ref,
        caller,
        signal,
        exec: services.supervisor.exec(ref.id),
        commandEnv: caller.commandEnv,
      };
    };
    let freeSlot: (() => void) | undefined;
    try {
      freeSlot = await this.takeSlot(ref, signal);
      requireLiveToken(services, run().caller);
      while (!signal.aborted && (await advance(run())));
      if ((await services.ledger.row(ref)).applied) this.forget(ref);
    } catch (error) {
      if (signal.aborted) return;
      // It may be the model or the key that is wrong, and a resume must not bring them back.
      const failed = run();
      callers.set(ref.id, { ...failed.caller, model: {} });
      await failTask(failed, error);
    } finally {
      freeSlot?.();
    }
  }

  private async takeSlot(ref: TaskRef, signal: AbortSignal): Promise<() => void> {
    const { store, ledger } = this.services;
    const { queue } = this;
    const { maxRunningTasks, status } = await store.transact(ref.tenant, async (tables) => ({
      ...(await readSettings(tables)),
      status: (await tables.tasks.first({ id: ref.id }))?.status,
    }));
    queue.setTenantLimit(ref.tenant, maxRunningTasks);
    if (status !== 'queued' && !queue.hasRoomFor(ref.tenant)) {
      await ledger.change(ref, (task) => {
        const caller = this.callerOf(ref);
        if (isWorking(task.row.status)) task.moveTo('queued');
        if (caller) this.renewMandate(task, caller);
      });
    }
    return queue.take(ref.tenant, signal);
  }
}
