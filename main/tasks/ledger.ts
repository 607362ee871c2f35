import type { EventBody, MessageDelta, TaskEvent } from '@shared/domain/events';
import { ForgeError } from '@shared/errors';
import { Redactor } from '../gate/redact';
import type { Log } from '../logging';
import { Outbox } from '../notify/outbox';
import type { LandingRow, TaskRow } from '../store/rows';
import type { Store, Tables } from '../store/store';
import { beginningWith } from '../store/table';
import { loadRecord, type TaskRecord } from './record';
import { TaskChange } from './task-change';

export interface TaskRef {
  tenant: string;
  id: string;
}

export interface TaskWatcher {
  watches(ref: TaskRef): boolean;
  /** `record` is null where the events change nothing that a task shows. */
  committed(events: TaskEvent[], record: TaskRecord | null, tenant: string): void;
  streamed?(delta: MessageDelta): void;
  landingChanged?(landingId: string): void;
  groupChanged?(groupId: string): void;
}

/** A task with a large change is large, so it is not sent again for each of these. */
const progressOnly = new Set<EventBody['type']>(['tool-start', 'tool-result', 'command-started', 'hook-ran']);

function notFound(message: string, detail: string): ForgeError {
  return new ForgeError('TASK_NOT_FOUND', message, { detail });
}

async function getRow({ tasks }: Tables, id: string): Promise<TaskRow> {
  const row = await tasks.first({ id });
  if (!row) throw notFound(`There is no task ${id}.`, '"forgepilot tasks" lists them.');
  return row;
}

/** Returns the task's record, unless its events change nothing that a task shows. */
async function save({ row, events, tables, time: now }: TaskChange): Promise<TaskRecord | null> {
  if (events.length > 0) row.updatedAt = now;
  const { id, ...columns } = row;
  await tables.tasks.update({ id }, columns);
  for (const { version, taskId, sequence, time, ...body } of events) {
    await tables.events.insert({ taskId, sequence, time, type: body.type, body });
  }
  return events.some(({ type }) => !progressOnly.has(type)) ? loadRecord(tables, row) : null;
}

/** Reads and changes tasks, and tells watchers of a change only once it is committed. */
export class Ledger {
  readonly watchers = new Set<TaskWatcher>();
  readonly redactor = new Redactor();
  readonly outbox = new Outbox();

  constructor(
    private readonly store: Store,
    private readonly log: Log,
  ) {}

  /** Finds a task by any unique prefix of its id. */
  async resolve(tenant: string, prefix: string): Promise<TaskRef> {
    const [row, other] = await this.store.transact(tenant, ({ tasks }) =>
      tasks.find({ id: beginningWith(prefix) }, { take: 2 }),
    );
    if (!row) throw notFound(`There is no task "${prefix}".`, '"forgepilot tasks" lists them.');
    if (other)
      throw new ForgeError('INVALID_INPUT', `Several tasks begin with "${prefix}".`, {
        detail: 'Give more of the id.',
      });
    return { tenant, id: row.id };
  }

  row({ tenant, id }: TaskRef): Promise<TaskRow> {
    return this.store.transact(tenant, (tables) => getRow(tables, id));
  }

  read({ tenant, id }: TaskRef): Promise<TaskRecord> {
    return this.store.transact(tenant, async (tables) => loadRecord(tables, await getRow(tables, id)));
  }

  change<Value>(ref: TaskRef, work: (task: TaskChange) => Value | Promise<Value>): Promise<Value> {
    return this.changeTogether(ref.tenant, [ref.id], ([task]) => work(task as TaskChange));
  }

  /** All of the tasks change, with whatever goes into `tables`, or none does. */
  changeTogether<Value>(
    tenant: string,
    ids: string[],
    work: (tasks: TaskChange[], tables: Tables) => Value | Promise<Value>,
  ): Promise<Value> {
    return this.commit(tenant, (tables) => Promise.all(ids.map((id) => getRow(tables, id))), work);
  }

  create(tenant: string, fields: Omit<TaskRow, 'number'>, work: (task: TaskChange) => Promise<void>): Promise<void> {
    const insert = async ({ tasks }: Tables): Promise<TaskRow[]> => {
      const row = { ...fields, number: ((await tasks.first({}, { number: 'DESC' }))?.number ?? 0) + 1 };
      await tasks.insert(row);
      return [row];
    };
    return this.commit(tenant, insert, ([task]) => work(task as TaskChange));
  }

  stream(ref: TaskRef, delta: Pick<MessageDelta, 'role' | 'channel' | 'text'>): void {
    const time = new Date().toISOString();
    for (const watcher of this.watching(ref)) {
      watcher.streamed?.({ version: 1, taskId: ref.id, time, type: 'message-delta', ...delta });
    }
  }

  announceLanding(tenant: string, { id: landingId, tasks }: LandingRow): void {
    const watchers = new Set(tasks.flatMap(({ id }) => this.watching({ tenant, id })));
    for (const watcher of watchers) watcher.landingChanged?.(landingId);
  }

  /** `holder` is the task that held the group's plan. */
  announceGroup(holder: TaskRef, groupId: string): void {
    for (const watcher of this.watching(holder)) watcher.groupChanged?.(groupId);
  }

  private watching(ref: TaskRef): TaskWatcher[] {
    return [...this.watchers].filter((watcher) => watcher.watches(ref));
  }

  private async commit<Value>(
    tenant: string,
    load: (tables: Tables) => Promise<TaskRow[]>,
    work: (tasks: TaskChange[], tables: Tables) => Value | Promise<Value>,
  ): Promise<Value> {
    const { value, saved } = await this.store.transact(tenant, async (tables) => {
      const tasks = (await load(tables)).map((row) => new TaskChange(row, tables, this.redactor.within(tenant)));
      const value = await work(tasks, tables);
      const saved: [TaskChange, TaskRecord | null][] = [];
      for (const task of tasks) saved.push([task, await save(task)]);
      for (const task of tasks) await this.outbox.add(tenant, task);
      return { value, saved };
    });
    for (const [task, record] of saved) this.announce(tenant, task, record);
    return value;
  }

  private announce(tenant: string, { events, row }: TaskChange, record: TaskRecord | null): void {
    for (const event of events) {
      if (event.type !== 'status-changed') continue;
      this.log.info({
        module: 'tasks',
        operation: event.to,
        task: row.id,
        project: row.projectId,
        errorCode: row.error?.code,
      });
    }
    if (events.length > 0)
      for (const watcher of this.watching({ tenant, id: row.id })) watcher.committed(events, record, tenant);
  }
}
