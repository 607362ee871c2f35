import type { Citation } from '@shared/domain/modes';
import { describePlace } from '@shared/domain/report-rules';
import { reportWords } from '@shared/domain/report-words';
import type { TaskRun } from '../tasks/context';
import { shownScope } from '../tasks/shown';
import type { TaskChange } from '../tasks/task-change';

/** A model that is told twice which lines are not there will not find them a third time. */
const MAX_CITATION_REPAIRS = 2;
/** Every citation has this, so an answer without it needs no worker. */
const lineNumber = /(:|#L)\d/;

export async function checkAnswer(run: TaskRun): Promise<Citation[]> {
  const record = await run.ledger.read(run.ref);
  const text = record.row.summary ?? '';
  if (!lineNumber.test(text)) return [];
  return run.exec.call('checkCitations', { scope: await shownScope(run, record), text });
}

/** Records what was found. Returns whether the answer stands; otherwise it has gone back to the model. */
export async function settleAnswer(task: TaskChange, thread: string, found: Citation[]): Promise<boolean> {
  const { row } = task;
  const citations = found.map((citation) => ({ ...citation, excerpt: task.redactor.redact(citation.excerpt) }));
  const wrong = citations.flatMap(({ problem, ...place }) =>
    problem ? `- ${describePlace(place)}: ${reportWords.citationProblems[problem]}` : [],
  );
  const repairs = row.progress?.citationRepairs ?? 0;
  const sentBack = wrong.length > 0 && repairs < MAX_CITATION_REPAIRS && row.inbox.length === 0;
  row.progress = { ...row.progress, citations, citationRepairs: sentBack ? repairs + 1 : 0 };
  if (citations.length > 0) task.emit({ type: 'citations-checked', citations, sentBack });
  if (!sentBack) return true;
  const request =
    'Read the files again, then give your whole answer anew, with paths from the project root. Drop a claim for ' +
    'which you find no line.';
  const text = ['ForgePilot has checked your citations, and these are wrong:', ...wrong, request].join('\n');
  await task.appendMessage(thread, { kind: 'user', text });
  return false;
}
