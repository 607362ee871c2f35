import { clipEnd } from '@shared/domain/clip';
import { asData, type Part } from '@shared/domain/conversation';
import type { TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { titled } from './parts';

/** Older work has mostly been overtaken. */
const RECENT_TASKS = 30;
const MAX_TASKS = 3;
const MAX_SUMMARY_LENGTH = 500;
const MAX_NAMED_FILES = 5;

/** The project's applied tasks that changed any of `files`, the newest first. */
export async function earlierTasks(
  { store, ref, ledger }: TaskRun,
  { row }: TaskRecord,
  files: string[],
): Promise<Part[]> {
  if (files.length === 0) return [];
  const recent = await store.transact(ref.tenant, ({ tasks }) =>
    tasks.find({ projectId: row.projectId, status: 'completed' }, { order: { number: 'DESC' }, take: RECENT_TASKS }),
  );
  const parts = recent.flatMap(({ id, title, summary, applied }) => {
    const shared = (applied ?? []).filter((file) => files.includes(file)).slice(0, MAX_NAMED_FILES);
    if (id === row.id || shared.length === 0) return [];
    const account = clipEnd(ledger.redactor.redact(summary ?? ''), MAX_SUMMARY_LENGTH);
    const text = asData(`${title}\nChanged: ${shared.join(', ')}\n${account}`.trim());
    return titled(
      'earlierTask',
      'An earlier task on these files, whose change was applied',
      text,
      `It changed ${shared.join(', ')}`,
      {
        id: `task-${id.slice(0, 8)}`,
      },
    );
  });
  return parts.slice(0, MAX_TASKS);
}
