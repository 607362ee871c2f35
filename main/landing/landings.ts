import type { Caller } from '@shared/domain/caller';
import { trialStatuses } from '@shared/domain/landing-rules';
import { ForgeError, toErrorData } from '@shared/errors';
import type { LandingRow } from '../store/rows';
import type { TaskActions } from '../tasks/actions';
import { refuseViewer } from '../tasks/allowed-actions';
import type { TaskServices } from '../tasks/context';
import type { Engine } from '../tasks/engine';
import type { TaskRef } from '../tasks/ledger';
import { unattended } from '../tasks/recovery';
import { applyLanding, notReady } from './apply';
import { contextOfTask, type LandingContext } from './context';
import { draftLanding } from './create';
import { changeLanding, readLanding } from './record';
import { brokerStopped, findUnfinished, recoverLanding } from './recovery';
import { endTrial, runTrial, type Trial } from './trial';

const cancelled = new ForgeError('CANCELLED', 'The landing was cancelled.', {
  detail: 'Nothing was written.',
  recoverable: true,
});

/** Carries out what people ask of landings, and drives their trials. The tasks stay free until they are applied. */
export class Landings {
  private readonly drives = new Map<string, { controller: AbortController; done: Promise<void> }>();
  private isClosed = false;

  constructor(
    private readonly services: TaskServices,
    private readonly engine: Engine,
    private readonly actions: TaskActions,
  ) {}

  get isIdle(): boolean {
    return this.drives.size === 0;
  }

  /** Returns the new landing's id as soon as it is recorded. */
  start(caller: Caller, refs: TaskRef[], apply: boolean): Promise<string> {
    const { tenant, role } = caller.identity;
    refuseViewer(role, 'land tasks');
    if (new Set(refs.map(({ id }) => id)).size < refs.length) {
      throw new ForgeError('INVALID_INPUT', 'A task is named twice.', { detail: 'Name each task once.' });
    }
    return this.actions.together(caller, refs, async () => {
      const tasks = refs.map((ref) => this.actions.contextFor({ caller, ref }));
      const { row, records } = await draftLanding(tasks, caller, apply);
      const { store, ledger, supervisor } = this.services;
      await store.transact(tenant, ({ landings }) => landings.insert(row));
      ledger.announceLanding(tenant, row);
      const controller = new AbortController();
      if (this.isClosed) controller.abort(brokerStopped);
      const context = this.contextFor(caller, row.id);
      const trial = { ...context, exec: supervisor.exec(row.id), caller, row, records, signal: controller.signal };
      const done = this.drive(caller, trial).finally(() => this.drives.delete(row.id));
      this.drives.set(row.id, { controller, done });
      return row.id;
    });
  }

  async apply(caller: Caller, row: LandingRow): Promise<void> {
    refuseViewer(caller.identity.role, 'land tasks');
    await this.inTurnOfTasks(caller, row, async (context) => {
      const present = await readLanding(context);
      // Taking the turns has settled an apply that broke off.
      if (row.status === 'applying' && present.status === 'applied') return;
      if (present.status !== 'ready') throw notReady(present);
      await applyLanding(context);
    });
  }

  async cancel(caller: Caller, { id, status }: LandingRow): Promise<void> {
    refuseViewer(caller.identity.role, 'cancel a landing');
    if (!trialStatuses.includes(status)) {
      throw new ForgeError('INVALID_TASK_STATE', `This landing is ${status}, so it has no trial to cancel.`, {
        context: { landingId: id, status },
      });
    }
    if (this.drives.has(id)) await this.halt(id, cancelled);
    else await recoverLanding(this.contextFor(caller, id), cancelled);
  }

  /** Ends every trial, also one that could not record its own end. An apply under way is never cut short. */
  async interruptAll(cause: ForgeError): Promise<void> {
    await this.haltAll(cause);
    await this.actions.drained();
    for (const ref of await findUnfinished(this.services)) {
      if (!this.drives.has(ref.id)) await recoverLanding(unattended(this.services, ref), cause);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    // A landing that is just being recorded has no drive yet.
    await Promise.all([this.haltAll(brokerStopped), this.actions.drained()]);
    await this.haltAll(brokerStopped);
  }

  private contextFor(caller: Caller, id: string): LandingContext {
    return this.actions.contextFor({ caller, ref: { tenant: caller.identity.tenant, id } });
  }

  private async inTurnOfTasks(
    caller: Caller,
    row: LandingRow,
    work: (context: LandingContext) => Promise<void>,
  ): Promise<void> {
    const context = this.contextFor(caller, row.id);
    const refs = row.tasks.map(({ id }) => contextOfTask(context, id).ref);
    await this.actions.together(caller, refs, () => work(context));
    for (const ref of refs) this.engine.forget(ref);
  }

  /** Never rejects. */
  private async drive(caller: Caller, trial: Trial): Promise<void> {
    const { row, signal, log } = trial;
    const entry = { module: 'tasks', operation: 'landing', task: row.id } as const;
    try {
      await runTrial(trial);
      signal.throwIfAborted();
      if (row.apply) await this.inTurnOfTasks(caller, row, (context) => applyLanding(context, signal));
      else await changeLanding(trial, (landing) => (landing.status = 'ready'));
    } catch (error) {
      const cause: unknown = signal.aborted ? signal.reason : error;
      log.failure(entry, cause);
      const status = !signal.aborted ? 'failed' : cause === cancelled ? 'cancelled' : 'interrupted';
      await endTrial(trial, status, toErrorData(cause)).catch((failure: unknown) => log.failure(entry, failure));
    }
  }

  private async halt(id: string, cause: ForgeError): Promise<void> {
    const drive = this.drives.get(id);
    drive?.controller.abort(cause);
    // The worker ends its commands and its checkout before it exits, and a trial has nothing worth finishing.
    await Promise.all([this.services.supervisor.stopWorker('exec', id), drive?.done]);
  }

  private async haltAll(cause: ForgeError): Promise<void> {
    await Promise.all([...this.drives.keys()].map((id) => this.halt(id, cause)));
  }
}
