import type { Caller } from '@shared/domain/caller';
import type { Exclusions, Resolution, Selection } from '@shared/domain/changes';
import { isRunning, type TaskAction } from '@shared/domain/task-status';
import { ForgeError } from '@shared/errors';
import { KeyedQueue } from '../keyed-queue';
import { requireAction } from './allowed-actions';
import { recordHandEdits, recordWorkSoFar } from './changes';
import { finishRewind } from './checkpoints';
import { choose } from './choice';
import type { TaskContext, TaskServices } from './context';
import type { Engine } from './engine';
import { createFollowUp, type FollowUpInputs } from './follow-up';
import type { TaskRef } from './ledger';
import { loadRecord, type TaskRecord } from './record';
import type { TaskChange } from './task-change';
import { applyTask, rollBackTask, settleWrite } from './user-files';

export interface ActionRequest {
  caller: Caller;
  ref: TaskRef;
  seen?: number;
}

/** Carries out what people ask of tasks, one request at a time for each task. */
export class TaskActions {
  private readonly queue = new KeyedQueue();

  constructor(
    private readonly services: TaskServices,
    private readonly engine: Engine,
  ) {}

  contextFor({ caller, ref }: ActionRequest): TaskContext {
    return { ...this.services, ref, exec: this.services.supervisor.exec(null), commandEnv: caller.commandEnv };
  }

  /** Records a decision, and lets the task go on. */
  decide(
    action: TaskAction,
    request: ActionRequest,
    decision: (task: TaskChange) => void | Promise<void>,
  ): Promise<TaskRecord> {
    const { caller, ref, seen } = request;
    return this.inTurn(ref, async () => {
      await this.settleBrokenLanding(request);
      // Once the task runs again, nobody could tell the user's edits from the coder's. An update would even drop them.
      if (action === 'update') await this.whenAllowed(action, request, recordHandEdits);
      else if (action === 'send' || action === 'resume' || action === 'recheck') await this.lookAtWorktree(request);
      await this.services.ledger.change(ref, async (task) => {
        requireAction(await loadRecord(task.tables, task.row), caller.identity.role, action, seen);
        await decision(task);
        this.engine.renewMandate(task, caller);
      });
      this.engine.wake(ref, caller);
    });
  }

  pause(request: ActionRequest): Promise<TaskRecord> {
    return this.whileHalted('pause', request, async (context) => {
      await recordWorkSoFar(context);
      // It may have stopped by itself in the meantime, which is as good.
      await context.ledger.change(request.ref, (task) => isRunning(task.row.status) && task.moveTo('paused'));
    });
  }

  cancel(request: ActionRequest): Promise<TaskRecord> {
    return this.whileHalted('cancel', request, async (context) => {
      await recordWorkSoFar(context);
      await context.ledger.change(request.ref, async (task) => {
        requireAction(await loadRecord(task.tables, task.row), request.caller.identity.role, 'cancel');
        task.moveTo('cancelled');
      });
      this.engine.forget(request.ref);
    });
  }

  apply(request: ActionRequest, selection: Selection & { resolutions?: Resolution[] }): Promise<TaskRecord> {
    return this.whileHalted('apply', request, async (context) => {
      const record = await context.ledger.read(request.ref);
      // The worktree goes after an apply, so edits that the user made there must not go unnoticed.
      if (await recordHandEdits(context)) {
        throw new ForgeError(
          'PATCH_VALIDATION_FAILED',
          "The task's worktree has been edited since its change was shown.",
          {
            detail: 'Nothing was written. The diff now includes those edits: look at it, then apply again.',
            recoverable: true,
          },
        );
      }
      await applyTask(context, record, selection);
      this.engine.forget(request.ref);
    });
  }

  rollback(request: ActionRequest): Promise<TaskRecord> {
    return this.whileHalted('rollback', request, async (context) => {
      const { row } = await context.ledger.read(request.ref);
      if (row.applied === null) await recordWorkSoFar(context);
      await rollBackTask(context, await context.ledger.read(request.ref));
      this.engine.forget(request.ref);
    });
  }

  /** Returns null, and does nothing, unless the task is applied. */
  async followUp(
    { caller, ref }: ActionRequest,
    text: string,
    inputs: FollowUpInputs = {},
  ): Promise<TaskRecord | null> {
    const earlier = await this.services.ledger.read(ref);
    if (earlier.row.status !== 'completed' || earlier.row.applied === null) return null;
    requireAction(earlier, caller.identity.role, 'send');
    const next = await createFollowUp(this.services, caller, earlier, text, inputs);
    this.engine.wake(next, caller);
    return this.services.ledger.read(next);
  }

  refresh(request: ActionRequest): Promise<TaskRecord> {
    return this.inTurn(request.ref, () => this.lookAtWorktree(request));
  }

  choose(request: ActionRequest, excluded: Exclusions): Promise<TaskRecord> {
    return this.whileHalted('choose', request, ({ ledger, ref }) =>
      ledger.change(ref, async (task) => {
        const { patch } = await loadRecord(task.tables, task.row);
        if (patch) choose(task, patch, excluded);
      }),
    );
  }

  drained(): Promise<void> {
    return this.queue.drained();
  }

  /** For what is done to a task that nothing else works on meanwhile. */
  whileHalted(
    action: TaskAction,
    request: ActionRequest,
    work: (context: TaskContext) => Promise<void>,
  ): Promise<TaskRecord> {
    return this.inTurn(request.ref, () => this.whenAllowed(action, request, work));
  }

  /** Holds the turns of several tasks at once. They are taken in one order, so that two callers cannot block each other. */
  together<Value>(caller: Caller, refs: TaskRef[], work: () => Promise<Value>): Promise<Value> {
    const settledWork = async (): Promise<Value> => {
      for (const ref of refs) {
        if (!isRunning((await this.services.ledger.row(ref)).status)) await this.settleUnfinished({ caller, ref });
      }
      return work();
    };
    const ids = refs.map(({ id }) => id).sort();
    return ids.reduceRight((inner, id) => () => this.queue.run(id, inner), settledWork)();
  }

  /** A landing holds its tasks' turns while it writes, so one that is met in a turn has broken off. */
  private async settleBrokenLanding(request: ActionRequest): Promise<void> {
    if ((await this.services.ledger.row(request.ref)).writing === 'landing') await this.settleUnfinished(request);
  }

  private async whenAllowed(
    action: TaskAction,
    request: ActionRequest,
    work: (context: TaskContext) => Promise<unknown>,
  ): Promise<void> {
    const { caller, ref, seen } = request;
    requireAction(await this.services.ledger.read(ref), caller.identity.role, action, seen);
    await this.engine.halt(ref);
    if (await this.settleUnfinished(request))
      requireAction(await this.services.ledger.read(ref), caller.identity.role, action, seen);
    await work(this.contextFor(request));
  }

  /** A crash can leave a write or a rewind half done, and nothing may build on either. Returns whether there was one. */
  private async settleUnfinished(request: ActionRequest): Promise<boolean> {
    const context = this.contextFor(request);
    const { writing, rewinding } = await context.ledger.row(request.ref);
    if (writing) {
      const { project } = await context.ledger.read(request.ref);
      await context.userFileWrites(project.path, () => settleWrite(context));
    }
    if (rewinding) await finishRewind(context);
    return Boolean(writing ?? rewinding);
  }

  /** A task can be shown, and can go on, even if its worktree cannot be read just now. */
  private async lookAtWorktree(request: ActionRequest): Promise<void> {
    const context = this.contextFor(request);
    const { ledger, log } = context;
    const { status, applied } = await ledger.row(request.ref);
    if (isRunning(status) || applied !== null) return;
    await finishRewind(context)
      .then(() => recordHandEdits(context))
      .catch((error: unknown) => log.failure({ module: 'tasks', operation: 'snapshot', task: request.ref.id }, error));
  }

  inTurn(ref: TaskRef, work: () => Promise<void>): Promise<TaskRecord> {
    return this.queue.run(ref.id, () => work().then(() => this.services.ledger.read(ref)));
  }
}
