import { asData } from '@shared/domain/conversation';
import type { CriterionOpinion, Review } from '@shared/domain/review';
import type { ChangePart } from '@shared/workers/exec-modes';
import type { TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { shownScope } from '../tasks/shown';
import type { TaskChange } from '../tasks/task-change';
import { sourcesForTurn } from '../tasks/task-model';

/** About 15,000 tokens. A model that is given more at once reads it less closely. */
const MAX_PART_LENGTH = 60_000;
/** Less would show too little of a file to judge it. */
const MIN_PART_LENGTH = 4000;
/** Bounds what one review can cost. */
const MAX_PARTS = 20;

/** Enough to see what is meant, in a review that travels with its task. */
const MAX_NAMED_PATHS = 200;

/** A character for each token fills about a third of the window, which leaves room to read around the change. */
async function fittingLength(run: TaskRun): Promise<number> {
  const contextWindow = (await sourcesForTurn(run, 'reviewer'))?.[0]?.contextWindow ?? Infinity;
  return Math.max(MIN_PART_LENGTH, Math.min(MAX_PART_LENGTH, contextWindow));
}

/** A task's own change gets one reviewer, so that a lockfile cannot multiply the cost of every task. */
async function nextPart(run: TaskRun, record: TaskRecord, partLength: number): Promise<ChangePart | null> {
  const { row, patch } = record;
  if (!patch) return null;
  return run.exec.call('describePart', {
    scope: await shownScope(run, record),
    baseTree: patch.baseTree,
    tree: patch.tree,
    partLength,
    maxParts: row.mode === 'review' ? MAX_PARTS : 1,
    part: row.progress?.parts?.reviews.length ?? 0,
  });
}

export function announcePart(task: TaskChange): void {
  const parts = task.row.progress?.parts;
  if (!parts || parts.count === 1) return;
  task.emit({
    type: 'notice',
    notice: 'reviewPart',
    message: `Reviewing part ${parts.reviews.length + 1} of ${parts.count}.`,
  });
}

/** Settled once, so that the parts stay the same whichever model goes on with them. */
export async function divideReview(run: TaskRun, record: TaskRecord): Promise<void> {
  const length = await fittingLength(run);
  const count = (await nextPart(run, record, length))?.count ?? 1;
  await run.ledger.change(run.ref, (task) => {
    task.row.progress = { ...task.row.progress, parts: { length, count, reviews: [] } };
    if (task.row.options.reviewed?.isDetached) {
      const message = 'The patch does not apply to this project, so only its own lines are reviewed and shown.';
      task.emit({ type: 'notice', notice: 'detachedPatch', message });
    }
    announcePart(task);
  });
}

/** The diff for a reviewer's first message. */
export async function changeToReview(run: TaskRun, record: TaskRecord): Promise<string | null> {
  const { parts } = record.row.progress ?? {};
  const part = await nextPart(run, record, parts?.length ?? (await fittingLength(run)));
  if (!part) return null;
  await run.ledger.change(run.ref, ({ row }) => {
    row.progress = { ...row.progress, notShown: part.notShown.slice(0, MAX_NAMED_PATHS) };
  });
  if (part.count === 1) return asData(part.text);
  const number = (parts?.reviews.length ?? 0) + 1;
  const preface =
    `This is part ${number} of ${part.count} of a large change. Other reviewers get the other parts: report only on ` +
    'this one, and call nothing missing because it is not here. get_git_status lists all of its files.';
  return `${preface}\n${asData(part.text)}`;
}

/** One part that breaks a criterion outweighs another that meets it. */
const weights: Record<CriterionOpinion['met'], number> = { unsure: 0, yes: 1, no: 2 };

export function mergeReviews(reviews: Review[]): Review {
  const [only] = reviews;
  if (only && reviews.length === 1) return only;
  const all = (list: 'sideEffects' | 'openProblems' | 'manualChecks'): string[] => [
    ...new Set(reviews.flatMap((review) => review[list] ?? [])),
  ];
  const opinions = reviews
    .flatMap(({ criteria = [] }) => criteria)
    .sort((one, other) => weights[one.met] - weights[other.met]);
  return {
    summary: [...new Set(reviews.map(({ summary }) => summary))].join('\n\n'),
    findings: reviews.flatMap(({ findings }) => findings),
    criteria: [...new Map(opinions.map((opinion) => [opinion.number, opinion])).values()],
    sideEffects: all('sideEffects'),
    openProblems: all('openProblems'),
    manualChecks: all('manualChecks'),
  };
}
