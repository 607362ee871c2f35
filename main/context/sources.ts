import type { ContextSource } from '@shared/domain/context';
import { asData, type Part } from '@shared/domain/conversation';
import { ForgeError } from '@shared/errors';
import type { SourcePick } from '@shared/workers/indexer-context';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import type { CallerContext, TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { shownScope } from '../tasks/shown';
import { judgeEffects } from '../tools/judgement';

/** In characters: for a file that someone has named, for one that was found, and for all of an opening. */
const MAX_NAMED_LENGTH = 24_000;
const MAX_FOUND_LENGTH = 3000;
const MAX_TOTAL_LENGTH = 60_000;
const MAX_PICKS = 20;

/** A path is the repository's text, so it stands inside the data and not in the title. */
const titles: Partial<Record<ContextSource, string>> = {
  reference: 'A file that the user has named, as it was when this was written',
  checks: 'From a file that a failing check names',
  taskFile: 'A file of the plan, before any change',
  change: 'From a file with uncommitted changes',
  definition: 'From a file with a definition that may matter',
  test: 'From a test that may matter',
};

export async function requireReadable(context: CallerContext, record: TaskRecord, path: string): Promise<void> {
  if ((await judgeEffects(context, record, [{ kind: 'read', path }])).verdict === 'allow') return;
  throw new ForgeError('SENSITIVE_FILE_ACCESS_DENIED', `"${path}" may hold secrets.`, {
    detail: 'A sensitive file is never sent to a model.',
  });
}

export async function readPick(context: CallerContext, record: TaskRecord, pick: SourcePick): Promise<Part> {
  const { source, reason, score, ranges } = pick;
  await requireReadable(context, record, pick.path);
  const maxLength = source === 'reference' || source === 'taskFile' ? MAX_NAMED_LENGTH : MAX_FOUND_LENGTH;
  const wanted = { scope: await shownScope(context, record), path: pick.path, ranges, maxLength };
  const { path, text } = await onceMoreIfWorkerDies(() => context.exec.call('readExcerpt', wanted));
  const title = titles[source] ?? 'From a file that matches the request';
  return { id: path, source, title, text: asData(`${path}:\n${text}`), reason, score, ranges, files: [path] };
}

/** Only a head start, so a file that is missing, binary or refused is passed over. */
export async function readPicks(run: TaskRun, record: TaskRecord, picks: SourcePick[]): Promise<Part[]> {
  const different = picks.filter(({ path }, index) => picks.findIndex((other) => other.path === path) === index);
  const read = await Promise.allSettled(different.slice(0, MAX_PICKS).map((pick) => readPick(run, record, pick)));
  // An opening is written once, so a pause must not leave it short.
  run.signal.throwIfAborted();
  let length = 0;
  return read.flatMap((outcome) => {
    if (outcome.status === 'rejected' || length + outcome.value.text.length > MAX_TOTAL_LENGTH) return [];
    length += outcome.value.text.length;
    return outcome.value;
  });
}

/** The files that the plan names one by one. */
export function plannedPicks({ plan }: TaskRecord): SourcePick[] {
  return (plan?.grant.files ?? [])
    .filter((file) => !/[*?{]/.test(file))
    .map((path) => ({ path, source: 'taskFile', reason: 'The plan changes it', ranges: [] }));
}

/** What was chosen for the planner, so that the coder's start need not wait for a ranking. Mere matches are left out. */
export async function plannersPicks({ store, ref }: TaskRun): Promise<SourcePick[]> {
  const opening = await store.transact(ref.tenant, ({ messages }) =>
    messages.first({ taskId: ref.id, thread: 'planner', position: 0 }),
  );
  const parts = opening?.content.kind === 'user' ? (opening.content.parts ?? []) : [];
  return parts.flatMap(({ id, source, reason, score, ranges }) =>
    ranges && source !== 'hit' ? { path: id, source, reason, score, ranges } : [],
  );
}
