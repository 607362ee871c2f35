import type { Finding, Review, SubmittedReview } from '@shared/domain/review';
import type { TaskRun } from '../tasks/context';
import { renewedAllowance } from '../tasks/limits';
import type { TaskRecord } from '../tasks/record';
import { shownScope } from '../tasks/shown';
import type { Settlement } from '../tools/broker-call';
import { announcePart, mergeReviews } from './review-parts';

/** A review is advice, so a patch that does not fit is dropped with its cause, and costs no further request. */
async function withCheckedFixes(run: TaskRun, record: TaskRecord, given: Finding[]): Promise<Finding[]> {
  const fixes = given.flatMap(({ path, patch }) => (patch?.trim() ? { path, patch } : []));
  const tree = record.patch?.tree;
  const checked =
    tree && fixes.length > 0
      ? await run.exec.call('checkFixes', { scope: await shownScope(run, record), tree, fixes })
      : [];
  return given.map(({ patch, patchProblem, ...finding }) => {
    const fix = patch?.trim() ? checked.shift() : undefined;
    const showsSecret = fix && 'patch' in fix && run.ledger.redactor.redact(fix.patch) !== fix.patch;
    return { ...finding, ...(showsSecret ? { patchProblem: 'It would show a secret.' } : fix) };
  });
}

export async function submitReview(run: TaskRun, record: TaskRecord, submitted: SubmittedReview): Promise<Settlement> {
  const findings = await withCheckedFixes(run, record, submitted.findings);
  const { parts, notShown = [] } = record.row.progress ?? {};
  const reviews = [...(parts?.reviews ?? []), { ...submitted, findings }];
  const isLast = reviews.length >= (parts?.count ?? 1);
  return async (task) => {
    const { row, tables } = task;
    if (parts) row.progress = { ...row.progress, parts: isLast ? undefined : { ...parts, reviews } };
    if (isLast) {
      const review: Review = mergeReviews(reviews);
      if (notShown.length > 0) review.notShown = notShown;
      await tables.patches.update({ taskId: row.id, version: row.patchVersion }, { review });
      task.emit({ type: 'review-completed', review });
    } else {
      Object.assign(row.counters, renewedAllowance);
      announcePart(task);
    }
    return { text: 'The review is recorded.', endsTurn: true };
  };
}
