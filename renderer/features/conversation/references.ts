import { MAX_REFERENCE_LENGTH, MAX_REFERENCES, type Reference } from '@shared/domain/reference-terms';
import { ForgeError } from '@shared/errors';
import { defineStore } from 'pinia';
import { t } from '../../locales';
import { useStored } from '../../ui/stored';
import type { Where } from '../search/store';
import { useTasks } from '../tasks/store';

const keyOf = ({ projectId, taskId }: Where): string => taskId ?? projectId;

/** What goes with the next message to a task or, without one, with the project's next task. */
export const useReferences = defineStore('references', () => {
  const tasks = useTasks();
  const drafts = useStored<Record<string, Reference[]>>('draft.references', {}, { acrossTabs: true });

  const of = (where: Where): Reference[] => drafts.value[keyOf(where)] ?? [];

  function set(where: Where, references: Reference[]): void {
    const all = Object.entries({ ...drafts.value, [keyOf(where)]: references });
    drafts.value = Object.fromEntries(all.filter(([, { length }]) => length > 0));
  }

  /**
   * Returns the address of the draft that took it, which is the project's if the task takes no more messages. Throws,
   * with a message for the user, past a limit.
   */
  function add({ projectId, taskId }: Where, reference: Reference): string {
    const takesMessages = taskId !== undefined && tasks.find(taskId)?.actions.includes('send') !== false;
    const where = { projectId, taskId: takesMessages ? taskId : undefined };
    if ('text' in reference && reference.text.length > MAX_REFERENCE_LENGTH)
      throw new ForgeError('INVALID_INPUT', t('references.tooLong', { count: MAX_REFERENCE_LENGTH }));
    const others = of(where).filter((other) => JSON.stringify(other) !== JSON.stringify(reference));
    if (others.length >= MAX_REFERENCES)
      throw new ForgeError('INVALID_INPUT', t('references.tooMany', { count: MAX_REFERENCES }));
    set(where, [...others, reference]);
    return where.taskId ? `/tasks/${where.taskId}` : `/projects/${projectId}`;
  }

  function remove(where: Where, gone: Reference[]): void {
    // By content, since another tab's write replaces the objects.
    const texts = gone.map((reference) => JSON.stringify(reference));
    set(
      where,
      of(where).filter((reference) => !texts.includes(JSON.stringify(reference))),
    );
  }

  return { of, add, remove };
});
