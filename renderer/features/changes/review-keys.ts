import type { Change } from '@shared/domain/changes';
import type { Task } from '@shared/domain/task';
import type { Choices } from './choices';
import { useComments } from './comments';
import { currentHunk, firstLineOf } from './hunks';
import { useChangeView } from './store';

export const reviewKeys = {
  nextHunk: 'J',
  previousHunk: 'K',
  nextFile: 'N',
  previousFile: 'P',
  acceptHunk: 'A',
  rejectHunk: 'R',
  acceptFile: 'Shift+A',
  rejectFile: 'Shift+R',
  comment: 'C',
  rewrite: 'E',
  whitespace: 'W',
  help: '?',
} as const;
export type ReviewCommand = keyof typeof reviewKeys;

export function commandOf(event: KeyboardEvent): ReviewCommand | undefined {
  const isTyping = event.target instanceof Element && event.target.matches(':read-write');
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return undefined;
  const key = (event.shiftKey && event.key !== '?' ? 'Shift+' : '') + event.key.toUpperCase();
  return (Object.keys(reviewKeys) as ReviewCommand[]).find((command) => reviewKeys[command] === key);
}

export function canComment(task: Task, change: Change): boolean {
  return task.actions.includes('send') && change.operation !== 'delete' && change.hunks.length > 0;
}

export function canRewrite(task: Task, change: Change): boolean {
  return canComment(task, change) && task.actions.includes('choose');
}

/** What each key does while `change` is the file on show. */
export function reviewCommands(
  task: Task,
  change: Change,
  choices: Choices,
): Record<Exclude<ReviewCommand, 'help'>, () => void> {
  const [view, comments] = [useChangeView(), useComments()];
  const { path } = change;
  const hunk = currentHunk(change, view.hunk);

  function moveFile(step: 1 | -1, hunkIndex = 0): void {
    const next = task.changes[task.changes.indexOf(change) + step];
    if (next) view.show({ path: next.path, hunk: next.hunks.at(hunkIndex)?.id });
  }

  function moveHunk(step: 1 | -1): void {
    const next = hunk && change.hunks[change.hunks.indexOf(hunk) + step];
    if (next) view.show({ path, hunk: next.id });
    else moveFile(step, step === 1 ? 0 : -1);
  }

  function chooseHunk(accept: boolean): void {
    // It may have been scrolled out of sight.
    view.show({ path, hunk: hunk?.id });
    choices.choose({ change, hunk, accept });
  }

  return {
    nextHunk: () => moveHunk(1),
    previousHunk: () => moveHunk(-1),
    nextFile: () => moveFile(1),
    previousFile: () => moveFile(-1),
    acceptHunk: () => chooseHunk(true),
    rejectHunk: () => chooseHunk(false),
    acceptFile: () => choices.choose({ change, accept: true }),
    rejectFile: () => choices.choose({ change, accept: false }),
    comment() {
      if (hunk && canComment(task, change))
        comments.begin({ taskId: task.id, path, line: view.line ?? firstLineOf(hunk) });
    },
    rewrite() {
      if (hunk && canRewrite(task, change))
        comments.begin({ taskId: task.id, path, line: firstLineOf(hunk), hunk: hunk.id });
    },
    whitespace: () => (view.ignoreWhitespace = !view.ignoreWhitespace),
  };
}
