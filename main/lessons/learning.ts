import type { Change } from '@shared/domain/changes';
import { clipEnd } from '@shared/domain/clip';
import { formatCommand } from '@shared/domain/command-line';
import { MAX_ADVICE_LENGTH } from '@shared/domain/lesson';
import { readSettings } from '../settings';
import type { TaskRun } from '../tasks/context';
import type { TaskChange } from '../tasks/task-change';
import { readReport, type Report, showsAgain, signatureOf } from './failure';
import { keepLearned, lessonsOf, standingOf } from './lessons';
import {
  describeLessons,
  isRecallable,
  type IsShown,
  judgeRecalls,
  MAX_RECALLED,
  recordRecalls,
  shownIn,
} from './recall';
import type { Fix } from './tables';

/** A longer list is a rewrite, and says nothing of where the fault was. */
const MAX_FILES = 8;
const MAX_REQUEST_LENGTH = 200;

async function changesAt({ tables, row }: TaskChange, version: number): Promise<Map<string, Change>> {
  const patch = await tables.patches.first({ taskId: row.id, version });
  return new Map(patch?.changes.map((change) => [change.path, change]));
}

/** What the task has changed since a failure last showed. Null where that is nothing to learn from. */
async function fixSince(task: TaskChange, patchVersion: number, isShown: IsShown): Promise<Fix | null> {
  const [before, after] = [await changesAt(task, patchVersion), await changesAt(task, task.row.patchVersion)];
  // A hunk keeps its id for as long as its content stays the same.
  const content = (change?: Change): string => [change?.operation, ...(change?.hunks ?? []).map(({ id }) => id)].join();
  const files = [...new Set([...after.keys(), ...before.keys()])].filter(
    (file) => content(before.get(file)) !== content(after.get(file)),
  );
  const weakensTest = files.some((file) => after.get(file)?.testFlag && !before.get(file)?.testFlag);
  if (files.length === 0 || weakensTest || !files.every((file) => isShown(file))) return null;

  const named = files.slice(0, MAX_FILES);
  const reasons = named.flatMap((file) => {
    const reason = after.get(file)?.reason;
    return reason && reason !== before.get(file)?.reason ? `${file}: ${reason}` : [];
  });
  const account = [...reasons, task.row.summary ?? ''].join('\n').trim() || 'The coder gave no explanation.';
  return { files: named, explanation: clipEnd(task.redactor.redact(account), MAX_ADVICE_LENGTH) };
}

/** A failure becomes a lesson only once its check passes: until then a new error may just be hiding it. */
async function followFailures(task: TaskChange, reports: Report[], passing: string[], isShown: IsShown): Promise<void> {
  const { openFailures } = task.tables;
  const { id: taskId, projectId, patchVersion, goal } = task.row;
  for (const { signature, failure, ...open } of await openFailures.find({ taskId })) {
    if (showsAgain(failure, reports)) {
      await openFailures.update({ taskId, signature }, { patchVersion, fix: null });
      continue;
    }
    const fix = open.fix ?? (await fixSince(task, open.patchVersion, isShown));
    if (!passing.includes(failure.command)) {
      if (reports.some(({ command }) => command === failure.command))
        await openFailures.update({ taskId, signature }, { fix });
      continue;
    }
    await openFailures.delete({ taskId, signature });
    if (!fix) continue;
    await keepLearned(task.tables, projectId, {
      situation: failure.lines.join('\n'),
      advice: fix.explanation,
      files: fix.files,
      command: failure.command,
      marks: failure.marks,
      request: clipEnd(task.redactor.redact(goal), MAX_REQUEST_LENGTH),
      taskId,
    });
  }
  for (const { everyMark, ...failure } of reports) {
    const signature = signatureOf(failure);
    if (!(await openFailures.first({ taskId, signature })))
      await openFailures.insert({ taskId, signature, failure, patchVersion, fix: null });
  }
}

/**
 * Follows each round of the engine's checks, with what the failed ones reported. It may be told of a round twice.
 * Returns what fixed these failures before, for the end of the repair message; empty if nothing is known.
 */
export async function learnFromChecks(run: TaskRun, failures: string[]): Promise<string> {
  const record = await run.ledger.read(run.ref);
  const isShown = await shownIn(run, record);
  const commands = record.row.options.checks.map(formatCommand);
  const passing = record.checks.filter(({ passed, stale }) => passed && !stale).map(({ command }) => command);
  const reports = failures.flatMap((text) => readReport(run.ledger.redactor.redact(text), commands) ?? []);

  return run.ledger.change(run.ref, async (task) => {
    // Checks that run before the first edit say nothing of a lesson.
    if (record.patch?.changes.length) await judgeRecalls(task, reports, passing);
    if ((await readSettings(task.tables)).recordLessons === 'on') await followFailures(task, reports, passing, isShown);
    if (reports.length === 0) return '';
    const known = (await lessonsOf(task.tables, task.row.projectId))
      .filter((lesson) => showsAgain(lesson, reports) && isRecallable(lesson, isShown))
      .sort((one, other) => standingOf(other) - standingOf(one))
      .slice(0, MAX_RECALLED);
    const ids = known.map(({ id }) => id);
    await recordRecalls(task, ids, 'failure');
    return known.length > 0 ? `This project has had such a failure before.\n\n${describeLessons(known)}` : '';
  });
}
