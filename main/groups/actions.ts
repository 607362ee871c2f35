import type { Caller } from '@shared/domain/caller';
import type { GroupAction, MemberAction } from '@shared/domain/group-rules';
import { ForgeError, hasCode } from '@shared/errors';
import { describeTaking, entryOf } from '../audit/decisions';
import { findLanding } from '../landing/record';
import type { ActionRequest } from '../tasks/actions';
import { refuseViewer, requireAction } from '../tasks/allowed-actions';
import { choiceKey } from '../tasks/choice';
import { resume } from '../tasks/decisions';
import { reapplyTask } from '../tasks/user-files';
import { type Claimed, isClaimed, slotNumbered } from './board';
import type { Dispatcher, GroupServices } from './dispatcher';
import { type Founding, foundGroup } from './found';
import { deliver, postMessage } from './messages';
import { canDiscard, canResume, groupAllows, memberAllows, type Standing } from './standing';

function doesNotApply(action: string, what: string, state: string, groupId: string): ForgeError {
  return new ForgeError('INVALID_TASK_STATE', `"${action}" does not apply to ${what}, whose state is ${state}.`, {
    detail: 'Look at how it stands, then decide.',
    context: { groupId },
  });
}

/** A member may have moved on by itself since the board was read. */
function unlessMovedOn(error: unknown): void {
  if (!hasCode(error, 'INVALID_TASK_STATE')) throw error;
}

/** Carries out what one person asks of groups. Each member is acted on as any task is. */
export class GroupActions {
  private readonly tenant: string;

  constructor(
    private readonly services: GroupServices,
    private readonly dispatcher: Dispatcher,
    private readonly caller: Caller,
  ) {
    this.tenant = caller.identity.tenant;
  }

  /** Returns the new group's id, once its first members are created. */
  async start(request: Founding): Promise<string> {
    const { caller, tenant, dispatcher } = this;
    const { ledger, actions, engine } = this.services;
    const ref = await ledger.resolve(tenant, request.taskId);
    const { id } = await actions.together(caller, [ref], () =>
      foundGroup(actions.contextFor({ caller, ref }), caller, request),
    );
    engine.remember(ref, caller);
    await dispatcher.inTurn({ tenant, id }, () => dispatcher.advance({ tenant, id }));
    return id;
  }

  post(groupId: string, given: string): Promise<void> {
    return this.act('post', groupId, async ({ row, slots }) => {
      const sender = this.caller.identity.user;
      const ids = [row.planTaskId, ...slots.flatMap(({ part }) => part.taskId ?? [])];
      await this.services.ledger.changeTogether(this.tenant, ids, async ([holder, ...members]) => {
        const text = holder && (await postMessage(holder, { groupId: row.id, part: null, sender, text: given }));
        if (text) for (const member of members) deliver(member, sender, text);
      });
    });
  }

  pause(groupId: string): Promise<void> {
    return this.act('pause', groupId, async (standing) => {
      const { row, slots } = standing;
      await this.dispatcher.stopTrial(this.caller, standing);
      await this.dispatcher.change(this.tenant, row, { stopped: row.stopped ?? 'paused' });
      await this.forEach(slots.filter(isClaimed), (request) => this.services.actions.pause(request));
    });
  }

  resume(groupId: string): Promise<void> {
    return this.act('resume', groupId, async ({ row, slots, landing }) => {
      const wasCutShort = landing?.status === 'interrupted' || landing?.status === 'cancelled';
      await this.dispatcher.change(this.tenant, row, {
        stopped: null,
        error: null,
        ...(wasCutShort && { trial: null }),
      });
      const { engine, actions } = this.services;
      // The model that the group began with, unless it has failed or this caller names another.
      const holder = { tenant: this.tenant, id: row.planTaskId };
      if (row.error ?? slots.some(({ record }) => record?.row.error?.code.startsWith('MODEL_'))) engine.forget(holder);
      engine.remember(holder, this.caller);
      await this.forEach(slots.filter(isClaimed).filter(canResume), (request) =>
        actions.decide('resume', request, resume),
      );
    });
  }

  cancel(groupId: string): Promise<void> {
    return this.act('cancel', groupId, (standing) => this.cancelAll(standing));
  }

  discard(groupId: string): Promise<void> {
    return this.act('discard', groupId, async (standing) => {
      await this.cancelAll(standing);
      const { actions, ledger } = this.services;
      for (const { part, ...slot } of standing.slots) {
        const present = canDiscard({ part, ...slot }) && part.taskId ? [part.taskId] : [];
        for (const id of [...part.formerTaskIds, ...present]) {
          const request = this.about(id);
          const { status } = await ledger.row(request.ref);
          if (status === 'cancelled') await actions.rollback(request);
        }
      }
    });
  }

  land(groupId: string): Promise<void> {
    return this.act('land', groupId, async (standing) => {
      const { store, landings } = this.services;
      const { landing } = standing;
      if (landing?.status !== 'ready' && landing?.status !== 'applying')
        return this.dispatcher.startTrial(this.caller, standing, true);
      await landings.apply(this.caller, await store.transact(this.tenant, (tables) => findLanding(tables, landing.id)));
    });
  }

  /** Last part first, because each builds on those before it. If one is refused, the others are put back. */
  undo(groupId: string): Promise<void> {
    return this.act('undo', groupId, async ({ slots }) => {
      const { actions } = this.services;
      const undone: ActionRequest[] = [];
      try {
        for (const { record } of slots.filter(isClaimed).toReversed()) {
          if (record.row.status !== 'completed') continue;
          await actions.rollback(this.about(record.row.id));
          if (record.row.applied?.length) undone.unshift(this.about(record.row.id));
        }
      } catch (error) {
        for (const request of undone) {
          await actions.whileHalted('reapply', request, async (context) =>
            reapplyTask(context, await context.ledger.read(context.ref)),
          );
        }
        throw error;
      }
    });
  }

  retry(groupId: string, number: number): Promise<void> {
    return this.actOnMember('retry', groupId, number, async (slot, { row }) => {
      const { part, record } = slot;
      await this.forEach([slot], (request) => this.services.actions.cancel(request));
      const released = { taskId: null, acceptedChoice: null, formerTaskIds: [...part.formerTaskIds, record.row.id] };
      await this.services.store.transact(this.tenant, ({ groupParts }) =>
        groupParts.update({ groupId: row.id, number }, released),
      );
      await this.dispatcher.change(this.tenant, row, { error: null });
    });
  }

  accept(groupId: string, number: number, seen?: number): Promise<void> {
    return this.actOnMember('accept', groupId, number, async ({ record }, { row }) => {
      requireAction(record, this.caller.identity.role, 'apply', seen);
      await this.services.store.transact(this.tenant, ({ groupParts }) =>
        groupParts.update({ groupId: row.id, number }, { acceptedChoice: choiceKey(record) }),
      );
      await this.dispatcher.change(this.tenant, row, { error: null });
    });
  }

  pick(groupId: string, number: number, seen?: number): Promise<void> {
    return this.actOnMember('pick', groupId, number, async ({ record }) => {
      const { audit, redactor, actions } = this.services;
      const deed = describeTaking(record, 'tasks.apply', { groupId });
      await audit.record(this.caller.identity, entryOf(redactor, record.row.id, deed));
      await actions.apply({ ...this.about(record.row.id), seen }, {});
    });
  }

  private about(id: string): ActionRequest {
    return { caller: this.caller, ref: { tenant: this.tenant, id } };
  }

  private async forEach(slots: Claimed[], deed: (request: ActionRequest) => Promise<unknown>): Promise<void> {
    await Promise.all(slots.map(({ record }) => deed(this.about(record.row.id)).catch(unlessMovedOn)));
  }

  private async cancelAll(standing: Standing): Promise<void> {
    await this.dispatcher.stopTrial(this.caller, standing);
    await this.dispatcher.change(this.tenant, standing.row, { stopped: 'cancelled', error: null });
    await this.forEach(standing.slots.filter(isClaimed), (request) => this.services.actions.cancel(request));
  }

  private inTurn(name: string, prefix: string, work: (standing: Standing) => Promise<void>): Promise<void> {
    const { tenant, dispatcher, caller } = this;
    refuseViewer(caller.identity.role, `use "${name}" on a group`);
    return dispatcher.read({ tenant, id: prefix }).then(({ row: { id, planTaskId } }) =>
      dispatcher.inTurn({ tenant, id }, async () => {
        await work(await dispatcher.read({ tenant, id }));
        if (name === 'retry' || name === 'accept') this.services.engine.remember({ tenant, id: planTaskId }, caller);
        await dispatcher.advance({ tenant, id });
      }),
    );
  }

  private act(action: GroupAction, groupId: string, work: (standing: Standing) => Promise<void>): Promise<void> {
    return this.inTurn(action, groupId, (standing) => {
      const { row, status } = standing;
      if (groupAllows[action](standing)) return work(standing);
      throw doesNotApply(action, row.kind === 'team' ? 'this team' : 'this set of attempts', status, row.id);
    });
  }

  private actOnMember(
    action: MemberAction,
    groupId: string,
    number: number,
    work: (slot: Claimed, standing: Standing) => Promise<void>,
  ): Promise<void> {
    return this.inTurn(action, groupId, (standing) => {
      const { row, slots } = standing;
      const slot = slotNumbered(standing, number);
      if (isClaimed(slot) && memberAllows[action](slot, standing)) return work(slot, standing);
      const applied = row.kind === 'attempts' && slots.find(({ state }) => state === 'applied');
      if (applied) {
        const message = `Attempt ${applied.part.number} is applied already.`;
        throw new ForgeError('INVALID_TASK_STATE', message, {
          detail: 'Undo that first.',
          context: { groupId: row.id },
        });
      }
      throw doesNotApply(action, `${row.kind === 'team' ? 'part' : 'attempt'} ${number}`, slot.state, row.id);
    });
  }
}
