import type { Caller } from '@shared/domain/caller';
import { trialStatuses } from '@shared/domain/landing-rules';
import { isRunning } from '@shared/domain/task-status';
import { toErrorData } from '@shared/errors';
import { entryOf } from '../audit/decisions';
import { KeyedQueue } from '../keyed-queue';
import type { Landings } from '../landing/landings';
import { findLanding } from '../landing/record';
import type { Tables } from '../store/store';
import type { TaskActions } from '../tasks/actions';
import type { TaskServices } from '../tasks/context';
import type { Engine } from '../tasks/engine';
import {
  type Board,
  type Claimed,
  claimable,
  findGroup,
  isClaimed,
  isTrialDue,
  landable,
  loadBoard,
  needsNoLook,
  treesOf,
} from './board';
import { createMember } from './claim';
import { type Standing, standingOf } from './standing';
import type { GroupRow } from './tables';

export interface GroupServices extends TaskServices {
  engine: Engine;
  actions: TaskActions;
  landings: Landings;
}

export interface GroupRef {
  tenant: string;
  id: string;
}

/**
 * Moves groups on whenever one of their tasks has: it starts the parts that are free, and then the trial. It keeps
 * nothing of its own, so going on after a crash is the same as going on after a part.
 */
export class Dispatcher {
  private readonly queue = new KeyedQueue();
  /** The groups with a look at their board still to come. One look serves any number of changes. */
  private readonly due = new Set<string>();
  private isClosed = false;

  constructor(private readonly services: GroupServices) {
    services.ledger.watchers.add({
      watches: () => true,
      committed: (_events, record, tenant) => {
        const group = record?.row.options.group;
        if (group && !isRunning(record.row.status)) this.wake({ tenant, id: group.id });
      },
    });
  }

  /** One thing at a time for each group. */
  inTurn<Value>({ id }: GroupRef, work: () => Promise<Value>): Promise<Value> {
    return this.queue.run(id, work);
  }

  read({ tenant, id }: GroupRef): Promise<Standing> {
    return this.services.store.transact(tenant, (tables) => this.standing(tables, tenant, id));
  }

  async standing(tables: Tables, tenant: string, groupId: string): Promise<Standing> {
    const board = await loadBoard(tables, groupId);
    return standingOf(tables, board, this.callerOf(tenant, board) !== undefined);
  }

  async change(tenant: string, { id, planTaskId }: GroupRow, changes: Partial<GroupRow>): Promise<void> {
    await this.services.store.transact(tenant, ({ groups }) => groups.update({ id }, changes));
    this.services.ledger.announceGroup({ tenant, id: planTaskId }, id);
  }

  private wake(ref: GroupRef): void {
    if (this.due.has(ref.id)) return;
    this.due.add(ref.id);
    this.inTurn(ref, () => (this.due.delete(ref.id), this.tryAgain(ref))).catch((error: unknown) =>
      this.services.log.failure({ module: 'tasks', operation: 'group', task: ref.id }, error),
    );
  }

  /** In the group's turn. What cannot be started is recorded on the group, which then waits to be resumed. */
  async advance(ref: GroupRef): Promise<void> {
    if (this.isClosed) return;
    const standing = await this.read(ref);
    const caller = this.callerOf(ref.tenant, standing);
    if (!caller) return;
    try {
      for (const { part } of claimable(standing)) {
        const member = await createMember(this.services, caller, standing, part);
        if (member) this.services.engine.wake(member, caller);
      }
      if (isTrialDue(standing))
        await this.startTrial(
          caller,
          standing,
          standing.row.apply && standing.slots.filter(isClaimed).every(needsNoLook),
        );
      if (standing.status === 'applied' || standing.status === 'cancelled') await this.finish(caller, standing);
    } catch (error) {
      await this.change(ref.tenant, standing.row, { error: toErrorData(error) });
    }
  }

  async startTrial(caller: Caller, standing: Standing, apply: boolean): Promise<void> {
    const { landings, audit, redactor } = this.services;
    const { tenant } = caller.identity;
    const { row } = standing;
    const parts = landable(standing);
    const taskIds = parts.map(({ record }) => record.row.id);
    const details = { groupId: row.id, taskIds, apply };
    const resource = parts[0]?.record.project.path ?? '';
    await audit.record(
      caller.identity,
      entryOf(redactor, null, { action: 'landing.start', resource, decision: 'allow', details }),
    );
    // A part can be steered, and be done again, while the trial of its former change still runs.
    await this.stopTrial(caller, standing);
    const refs = taskIds.map((id) => ({ tenant, id }));
    const landingId = await landings.start(caller, refs, apply);
    await this.change(tenant, row, { trial: { landingId, trees: treesOf(parts) }, error: null });
  }

  async stopTrial(caller: Caller, { landing }: Standing): Promise<void> {
    const { store, landings } = this.services;
    const row = landing && (await store.transact(caller.identity.tenant, (tables) => findLanding(tables, landing.id)));
    if (row && trialStatuses.includes(row.status)) await landings.cancel(caller, row);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.queue.drained();
  }

  /** Whatever kept the group from going on may have changed with the task. */
  private async tryAgain(ref: GroupRef): Promise<void> {
    if (this.isClosed) return;
    const row = await this.services.store.transact(ref.tenant, (tables) => findGroup(tables, ref.id));
    if (row.error) await this.change(ref.tenant, row, { error: null });
    await this.advance(ref);
  }

  /** Whoever started or resumed the group. After a restart, whoever has let one of its members go on. */
  private callerOf(tenant: string, { row, slots }: Board): Caller | undefined {
    const ids = [row.planTaskId, ...slots.flatMap(({ part }) => part.taskId ?? [])];
    return ids.map((id) => this.services.engine.callerOf({ tenant, id })).find((caller) => caller !== undefined);
  }

  /** A landed team's parts that changed nothing would wait for ever, and hold no work. */
  private async finish(caller: Caller, { row, slots, status }: Standing): Promise<void> {
    const { actions, engine } = this.services;
    const { tenant } = caller.identity;
    const isEmpty = ({ record, state }: Claimed): boolean => state === 'done' && !record.patch?.changes.length;
    if (row.kind === 'team' && status === 'applied') {
      for (const { record } of slots.filter(isClaimed).filter(isEmpty))
        await actions.rollback({ caller, ref: { tenant, id: record.row.id } });
    }
    engine.forget({ tenant, id: row.planTaskId });
  }
}
