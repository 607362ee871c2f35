import type { CommitPreview, TaskCommit } from '@shared/domain/commit';
import type { Task } from '@shared/domain/task';
import { isCommitOutdated, isPickCutShort, shortCommit } from '@shared/domain/ways-out';
import { bold, dim, indent, lines, oneLine, paragraphs, yellow } from '../terminal/text';

const skippedWords: Record<TaskCommit['skipped'][number], string> = {
  hooks: "ForgePilot does not run your repository's commit hooks.",
  signing: 'ForgePilot does not sign commits. With the commit checked out: git commit --amend --only --no-edit',
};

export function describeSkipped({ skipped }: Pick<TaskCommit, 'skipped'>): string {
  return lines(...skipped.map((what) => yellow(skippedWords[what])));
}

export function describeCommitPreview(preview: CommitPreview): string {
  return paragraphs(
    lines(bold(`A commit on ${preview.branch}`), dim(`by ${oneLine(preview.author)}`)),
    indent(preview.message),
    lines(
      preview.leavesOutUncommitted && 'The uncommitted work that the task started from is left out.',
      describeSkipped(preview),
    ),
  );
}

/** Where the task's commit is; empty if it has none. */
export function describeCommit(task: Task): string {
  const { commit } = task;
  if (!commit) return '';
  const { picked, branch } = commit;
  if (picked) {
    const place = `${oneLine(picked.branch ?? 'your detached HEAD')} as ${shortCommit(picked)}`;
    return task.status === 'rolledBack'
      ? `The change is out of your files, as uncommitted edits. Its commit is still on ${place}.`
      : `Cherry-picked onto ${place}. Nothing is pushed.`;
  }
  return lines(
    `Committed on ${branch} as ${shortCommit(commit)}: ${oneLine(commit.subject)}`,
    isCommitOutdated(task) && yellow('The accepted change is no longer the one in that commit.'),
    isPickCutShort(task) &&
      yellow('Its cherry-pick was cut short: the change is in your files, but not on your branch.'),
  );
}
