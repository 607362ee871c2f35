import { holdsAtGate } from '@shared/domain/checks';
import { acceptanceUnder } from '@shared/domain/exclusions';
import type { Task } from '@shared/domain/task';
import type { ErrorData } from '@shared/errors';
import { computed, inject, type InjectionKey, nextTick, provide, reactive, ref, watch } from 'vue';
import { type Action, useAction } from '../../ui/action';
import { savePatch } from '../branches/save-patch';
import { conflictingPaths } from '../conflicts/drafts';
import { useConnection } from '../connection/store';
import { useTasks } from '../tasks/store';

type Deed = 'apply' | 'rollback' | 'recheck' | 'update' | 'reapply' | 'export' | 'finishPick' | 'override';

/** The ways in which a task's change ends, shared by the footer and by the card of an interrupted task. */
export interface Outcome {
  readonly accepted: 'all' | 'part' | 'nothing';
  readonly canApply: boolean;
  readonly action: Action;
  /** What `action` is doing, or did last. */
  readonly deed: Deed | null;
  readonly refusal: ErrorData | null;
  /** The files that keep the change from being applied. */
  readonly conflicts: string[];
  dialog: 'apply' | 'discard' | 'rollback' | 'conflicts' | null;
  perform(deed: Deed): Promise<void>;
  /** Asks first, unless the checks and the quality gate have passed. */
  offerApply(): void;
  overrideAndApply(): Promise<void>;
}

const outcomeKey: InjectionKey<Outcome> = Symbol('outcome');

function acceptedOf({ changes, excluded }: Task): Outcome['accepted'] {
  const acceptances = changes.map(acceptanceUnder(excluded));
  if (acceptances.every((acceptance) => acceptance === 'accepted')) return 'all';
  return acceptances.every((acceptance) => acceptance === 'rejected') ? 'nothing' : 'part';
}

export function provideOutcome(task: () => Task): void {
  const tasks = useTasks();
  const { broker } = useConnection();
  const action = useAction();
  const deed = ref<Deed | null>(null);
  const dialog = ref<Outcome['dialog']>(null);
  const accepted = computed(() => acceptedOf(task()));
  const canApply = computed(() => task().actions.includes('apply') && accepted.value !== 'nothing');
  // A task that could not apply itself, or could not be checked again, carries the reason.
  const refusal = computed(
    () => action.error ?? (task().waitingFor?.kind === 'patch' && !action.busy ? task().error : null),
  );
  const conflicts = computed(() => (canApply.value ? conflictingPaths(task(), refusal.value) : []));

  function request(asked: Deed): Promise<unknown> {
    const { id: taskId, sequence: seen } = task();
    if (asked === 'export') return savePatch(broker, task());
    if (asked === 'finishPick') return broker.call('branches.cherryPick', { taskId, seen }).then(tasks.remember);
    if (asked === 'override') return broker.call('checks.overrideGate', { taskId, seen }).then(tasks.remember);
    return asked === 'apply' ? tasks.call('tasks.apply', { taskId, seen }) : tasks.call(`tasks.${asked}`, { taskId });
  }

  async function perform(asked: Deed): Promise<void> {
    if (action.busy) return;
    deed.value = asked;
    await action.run(() => request(asked));
    if (asked === 'apply' && conflicts.value.length > 0) dialog.value = 'conflicts';
  }

  function offerApply(): void {
    if (task().verdict === 'passed' && !holdsAtGate(task())) void perform('apply');
    else dialog.value = 'apply';
  }

  async function overrideAndApply(): Promise<void> {
    await perform('override');
    // The task that is shown must have caught up, or the apply would be for an earlier one.
    await nextTick();
    if (!action.error) await perform('apply');
  }

  // A question or a refusal is about the task as it was. Resolving conflicts moves the sequence on by itself.
  watch(
    () => task().sequence,
    () => dialog.value !== 'conflicts' && (dialog.value = null),
  );
  watch(
    () => task().status,
    () => (dialog.value = null),
  );
  watch([() => task().status, () => task().tree, () => JSON.stringify(task().excluded)], () => (action.error = null));

  provide(
    outcomeKey,
    reactive({ accepted, canApply, action, deed, refusal, conflicts, dialog, perform, offerApply, overrideAndApply }),
  );
}

export function useOutcome(): Outcome {
  const outcome = inject(outcomeKey);
  if (!outcome) throw new Error('useOutcome() needs a provideOutcome() above it.');
  return outcome;
}
