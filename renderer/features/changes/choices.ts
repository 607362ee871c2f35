import type { Change, Exclusions } from '@shared/domain/changes';
import { type Acceptance, acceptanceUnder } from '@shared/domain/exclusions';
import type { Task } from '@shared/domain/task';
import type { ErrorData } from '@shared/errors';
import { computed, reactive, shallowRef, watch } from 'vue';
import { useAction } from '../../ui/action';
import { useTasks } from '../tasks/store';
import { type Choice, withChoice } from './hunks';

export interface Choices {
  /** Whether a choice can be made now. */
  offered: boolean;
  /** Whether `excluded` is about an apply that is still to come, one that took place, or one that was undone. */
  tense: 'toApply' | 'applied' | 'undone';
  excluded: Exclusions;
  acceptanceOf: (change: Change) => Acceptance;
  error: ErrorData | null;
  choose(choice: Choice): void;
}

/**
 * A choice shows at once, and is taken back if the broker refuses it. `tasks.choose` replaces the whole list, so each
 * choice builds on those still on their way, and only one call is out at a time.
 */
export function useChoices(task: () => Task): Choices {
  const tasks = useTasks();
  const saving = useAction();
  const unsaved = shallowRef<Exclusions | null>(null);
  const excluded = computed(() => unsaved.value ?? task().excluded);
  const offered = computed(() => task().actions.includes('choose'));

  async function save(): Promise<void> {
    try {
      for (let sent; unsaved.value && unsaved.value !== sent;) {
        sent = unsaved.value;
        await tasks.call('tasks.choose', { taskId: task().id, excluded: sent });
      }
    } finally {
      unsaved.value = null;
    }
  }

  function choose(choice: Choice): void {
    if (!offered.value) return;
    const next = withChoice(task().changes, excluded.value, choice);
    if (JSON.stringify(next) === JSON.stringify(excluded.value)) return;
    unsaved.value = next;
    void saving.run(save);
  }

  watch(
    () => task().status,
    () => (saving.error = null),
  );

  return reactive({
    offered,
    tense: computed(() => (!task().applied ? 'toApply' : task().status === 'rolledBack' ? 'undone' : 'applied')),
    excluded,
    acceptanceOf: computed(() => acceptanceUnder(excluded.value)),
    error: computed(() => saving.error),
    choose,
  });
}
