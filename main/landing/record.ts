import type { Landing } from '@shared/domain/landing';
import { ForgeError, toErrorData } from '@shared/errors';
import type { LandingRow } from '../store/rows';
import type { Tables } from '../store/store';
import { beginningWith } from '../store/table';
import { loadRecord, type TaskRecord } from '../tasks/record';
import type { TaskChange } from '../tasks/task-change';
import type { LandingContext } from './context';
import { whyOutdated } from './refusals';

/** Finds a landing by any unique prefix of its id. */
export async function findLanding({ landings }: Tables, prefix: string): Promise<LandingRow> {
  const [row, other] = await landings.find({ id: beginningWith(prefix) }, { take: 2 });
  if (row && !other) return row;
  const message = row ? `Several landings begin with "${prefix}".` : `There is no landing "${prefix}".`;
  throw new ForgeError('INVALID_INPUT', message, { detail: '"forgepilot landings list" lists them.' });
}

export function readLanding({ store, ref }: LandingContext): Promise<LandingRow> {
  return store.transact(ref.tenant, (tables) => findLanding(tables, ref.id));
}

/** Commits the landing and the tasks in `taskIds` together, and then tells clients. */
export async function changeLanding(
  { ledger, ref }: LandingContext,
  work: (row: LandingRow, tasks: TaskChange[]) => unknown,
  taskIds: string[] = [],
): Promise<void> {
  const row = await ledger.changeTogether(ref.tenant, taskIds, async (tasks, tables) => {
    const row = await findLanding(tables, ref.id);
    await work(row, tasks);
    const { id, ...columns } = row;
    await tables.landings.update({ id }, { ...columns, updatedAt: new Date().toISOString() });
    return row;
  });
  ledger.announceLanding(ref.tenant, row);
}

/** `outdated` is never stored: accepting a hunk again brings back the change that the trial speaks for. */
export async function presentLanding(tables: Tables, row: LandingRow): Promise<Landing> {
  const { createdBy, userTree, ...shown } = row;
  const landing = { ...shown, tasks: row.tasks.map(({ id, title }) => ({ id, title })) };
  if (row.status !== 'ready') return landing;
  const records: TaskRecord[] = [];
  for (const { id } of row.tasks) {
    const task = await tables.tasks.first({ id });
    if (task) records.push(await loadRecord(tables, task));
  }
  const cause = whyOutdated(row, records);
  return cause ? { ...landing, status: 'outdated', conflicts: [], error: toErrorData(cause) } : landing;
}
