import type { Task } from '@shared/domain/task';
import { t } from '../../locales';
import { type Command, useCommands } from '../commands/registry';
import { useOutcome } from '../history/outcome';
import { useChangeView } from './store';

/** The buttons under a change, for the palette. Each asks whatever its button asks. */
export function useChangeCommands(
  task: () => Task,
  labels: () => { apply: string; undo: 'rollback' | 'discard' },
): void {
  const [outcome, view] = [useOutcome(), useChangeView()];
  const command = (id: string, title: string, run: () => unknown): Command => ({
    id: `change.${id}`,
    group: t('changes.label'),
    title,
    // A question or a refusal appears in the column, so that must be on show.
    run: () => (view.showTab(view.tab), run()),
  });

  useCommands(() => {
    const [{ actions, changes }, { apply, undo }] = [task(), labels()];
    return [
      outcome.canApply && command('apply', apply, outcome.offerApply),
      actions.includes('rollback') && command('undo', t(`actions.${undo}`), () => (outcome.dialog = undo)),
      actions.includes('recheck') && command('recheck', t('outcome.recheck'), () => outcome.perform('recheck')),
      actions.includes('update') && command('update', t('outcome.update'), () => outcome.perform('update')),
      actions.includes('reapply') && command('reapply', t('outcome.reapply'), () => outcome.perform('reapply')),
      changes.length > 0 &&
        command(
          'layout',
          t(view.sideBySide ? 'changes.inline' : 'changes.sideBySide'),
          () => (view.sideBySide = !view.sideBySide),
        ),
      changes.length > 0 &&
        command('whitespace', t('whitespace.ignore'), () => (view.ignoreWhitespace = !view.ignoreWhitespace)),
    ];
  });
}
