import { existsSync } from 'node:fs';
import type { Caller } from '@shared/domain/caller';
import type { Selection } from '@shared/domain/changes';
import { isRunning, type TaskAction } from '@shared/domain/task-status';
import { ForgeError } from '@shared/errors';
import { KeyedQueue } from '../keyed-queue';
import { requireAction } from './allowed-actions';
import { recordChanges, recordWorkSoFar } from './changes';
import type { TaskContext, TaskServices } from './context';
import type { Engine } from './engine';
import type { TaskRef } from './ledger';
import { loadRecord, type TaskRecord } from './record';
import type { TaskChange } from './task-change';
import { applyTask, rollBackTask } from './user-files';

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
      await this.services.ledger.change(ref, async (task) => {
        requireAction(await loadRecord(task.tables, task.row), caller.identity.role, action, seen);
        return decision(task);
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

  apply(request: ActionRequest, selection: Selection): Promise<TaskRecord> {
    return this.whileHalted('apply', request, async (context) => {
      const record = await context.ledger.read(request.ref);
      if (await wasEditedByHand(context, record)) {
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

  drained(): Promise<void> {
    return this.queue.drained();
  }

  private whileHalted(
    action: TaskAction,
    request: ActionRequest,
    work: (context: TaskContext) => Promise<void>,
  ): Promise<TaskRecord> {
    const { caller, ref, seen } = request;
    return this.inTurn(ref, async () => {
      requireAction(await this.services.ledger.read(ref), caller.identity.role, action, seen);
      await this.engine.halt(ref);
      await work(this.contextFor(request));
    });
  }

  private inTurn(ref: TaskRef, work: () => Promise<void>): Promise<TaskRecord> {
    return this.queue.run(ref.id, () => work().then(() => this.services.ledger.read(ref)));
  }
}

/** The worktree is removed after an apply, so edits that the user made there must not go unnoticed. */
async function wasEditedByHand(context: TaskContext, { row, patch }: TaskRecord): Promise<boolean> {
  // The change itself is pinned in git, so it can be applied even if its worktree has been deleted.
  if (!row.worktree || !existsSync(row.worktree.root)) return false;
  return (await recordChanges(context)) !== patch?.tree;
}
