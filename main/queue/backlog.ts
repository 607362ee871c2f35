import type { Caller } from '@shared/domain/caller';
import { ollamaBaseUrl } from '@shared/domain/ollama-host';
import { ForgeError, hasCode } from '@shared/errors';
import pLimit from 'p-limit';
import { checkedUrl } from '../models/fields';
import type { TaskActions } from '../tasks/actions';
import type { TaskServices } from '../tasks/context';
import type { Engine } from '../tasks/engine';
import type { TaskRef } from '../tasks/ledger';
import type { TaskRecord } from '../tasks/record';
import { findQueued, interruptTask } from '../tasks/recovery';
import { tokenCaller } from '../tenants/token-caller';
import { isOwnedBy, type Mandate, restoreCaller } from './mandate';

const lacksSecrets = new ForgeError(
  'MODEL_UNAVAILABLE',
  'This task was queued with a key or a variable that ForgePilot no longer has.',
  { detail: 'Resume it from where they are set.', recoverable: true },
);

const stoppedInQueue = new ForgeError('PROCESS_EXITED', 'ForgePilot was stopped while this task was queued.', {
  detail: 'Resume it to run it.',
  recoverable: true,
});

/**
 * The tasks that an earlier broker left queued. Their secrets died with it, so each waits for an environment that has
 * them: that of its own user's next command or window, or that of `serve`.
 */
export class Backlog {
  private readonly queue = pLimit(1);
  private readonly told = new Set<string>();
  private isClosed = false;
  private hasServed = false;

  constructor(
    private readonly services: TaskServices & { engine: Engine; actions: TaskActions },
    /** By id, each tenant's oldest first. */
    private readonly waiting: Map<string, { ref: TaskRef; mandate: Mandate }>,
  ) {}

  /** A command that happens to be offline, or under another policy, must not make the queue so. */
  offerSession(lender: Caller): void {
    if (lender.tokenId !== undefined) return;
    const fits = (mandate: Mandate): boolean =>
      isOwnedBy(mandate, lender) &&
      !mandate.awaitsServer &&
      (mandate.offline || !lender.offline) &&
      (lender.policy ?? mandate.policy) === mandate.policy;
    void this.offer(lender, fits, (ref) => this.tell(ref));
  }

  /** Afterwards nothing waits unseen: what the server's environment cannot run is interrupted, and says why. */
  offerServer(starter: Caller): Promise<void> {
    this.hasServed = true;
    return this.offer(
      starter,
      () => true,
      (ref) => interruptTask(this.services, ref, lacksSecrets),
    );
  }

  /** After a stop that was asked for, the next command starts nothing. A server's queue is kept for the next `serve`. */
  async holdAll(): Promise<void> {
    const message = 'ForgePilot was stopped. It starts with the next "forgepilot serve".';
    for (const { ref, mandate } of (await findQueued(this.services)).values()) {
      if (mandate.tokenId !== undefined || mandate.awaitsServer) continue;
      if (!this.hasServed) await interruptTask(this.services, ref, stoppedInQueue);
      else
        await this.services.ledger.change(ref, (task) => {
          task.row.options.mandate = { ...mandate, awaitsServer: true };
          task.emit({ type: 'notice', notice: 'queueWaits', message });
        });
    }
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.queue(() => {});
  }

  private offer(
    lender: Caller,
    fits: (mandate: Mandate) => boolean,
    otherwise: (ref: TaskRef) => Promise<void>,
  ): Promise<void> {
    const { actions, engine, ledger, log } = this.services;
    const start = async (ref: TaskRef, mandate: Mandate): Promise<void> => {
      const record = await ledger.read(ref);
      // Someone may have cancelled it, or have set it going in their own name.
      if (record.row.status === 'queued' && !engine.callerOf(ref)) {
        const caller = await this.callerFor(record, mandate, lender);
        if (!caller) return this.pinServer(ref, mandate).then(() => otherwise(ref));
        const { tokenId, identity } = mandate;
        engine.wake(
          ref,
          tokenId === undefined ? caller : tokenCaller(this.services.dataFolder, caller, tokenId, identity),
        );
      }
      this.waiting.delete(ref.id);
    };
    return this.queue(async () => {
      for (const { ref, mandate } of this.waiting.values()) {
        if (this.isClosed) return;
        if (!fits(mandate)) continue;
        await actions
          .inTurn(ref, () => start(ref, mandate))
          .catch((error: unknown) => {
            if (hasCode(error, 'TASK_NOT_FOUND')) this.waiting.delete(ref.id);
            else log.failure({ module: 'tasks', operation: 'requeue', task: ref.id }, error);
          });
        // The store answers without leaving the event loop's turn, so a long queue would keep every request waiting.
        await new Promise(setImmediate);
      }
    });
  }

  private async callerFor({ row, project }: TaskRecord, mandate: Mandate, lender: Caller): Promise<Caller | null> {
    const caller = restoreCaller(mandate, lender, project.access.grantedVariables);
    if (!caller || row.model.scripted || row.options.checksOnly) return caller;
    // A saved model can take its key or a header from any variable, and no fallback may take its place for lack of one.
    const lost = mandate.variables.filter((name) => !Object.hasOwn(caller.variables, name));
    const profiles = await this.services.store.transact(mandate.identity.tenant, ({ modelProfiles }) =>
      modelProfiles.find(),
    );
    const needed = profiles.flatMap(({ options, headers }) => [
      options.keyVariable,
      ...headers.map((one) => one.variable),
    ]);
    return lost.some((name) => needed.includes(name)) ? null : caller;
  }

  /** So that whoever sets it going by hand is told before its code goes to a saved model instead. */
  private pinServer(ref: TaskRef, { model, ollamaHost }: Mandate): Promise<void> {
    return this.services.ledger.change(ref, ({ row }) => {
      if (model.provider === undefined || row.options.profile !== undefined || row.options.checksOnly) return;
      row.model.environmentServer ??= checkedUrl(model.baseUrl ?? ollamaBaseUrl(ollamaHost));
    });
  }

  private async tell(ref: TaskRef): Promise<void> {
    if (this.told.has(ref.id)) return;
    this.told.add(ref.id);
    const message =
      'It was queued with a key or a variable that ended with the restart. Run any command, or "forgepilot serve", where they are set.';
    await this.services.ledger.change(ref, (task) => task.emit({ type: 'notice', notice: 'queueWaits', message }));
  }
}
