import { clipEnd } from '@shared/domain/clip';
import { asData } from '@shared/domain/conversation';
import { briefContributions } from '../brief/contributions';
import { orient } from '../search/context';
import { taskScope } from '../search/scope';
import { type TaskRun, unlessStopped } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { MAX_RESEARCH_ROUNDS } from './threads';

/** The request is only background here, and a cheap model's window is small. */
const MAX_REQUEST_LENGTH = 1500;

/** Only a head start, so the researcher goes on without it. */
async function likelyFiles(run: TaskRun, { row }: TaskRecord, question: string): Promise<string> {
  try {
    const searcher = { services: run, caller: run.caller, projectId: row.projectId };
    const scope = await taskScope(run, run.caller, row, 'task');
    const { files } = await unlessStopped(run, orient(searcher, scope, question));
    return files.map(({ path, reason }) => `- ${path}: ${reason}`).join('\n');
  } catch {
    run.signal.throwIfAborted();
    return '';
  }
}

/** All that a researcher is told. It sees nothing of its parent's conversation. */
export async function researchOpening(run: TaskRun, record: TaskRecord, question: string): Promise<string> {
  const { redactor } = run.ledger;
  const [files, brief] = await Promise.all([
    likelyFiles(run, record, redactor.redact(question)),
    briefContributions(run, record, 'researcher'),
  ]);
  return [
    ...brief.map(({ title, text }) => `# ${title}\n${text}`),
    ...(files ? [`# Files that may matter, best first\n${asData(files)}`] : []),
    `# The user's request, as background only\n${clipEnd(redactor.redact(record.row.goal), MAX_REQUEST_LENGTH)}`,
    `# The question, to be answered within ${MAX_RESEARCH_ROUNDS} rounds of calls\n${question}`,
  ].join('\n\n');
}
