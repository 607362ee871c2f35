import type { EventBody, MessageDelta, TaskEvent } from '@shared/domain/events';
import { ForgeError } from '@shared/errors';
import { Between } from 'typeorm';
import { Redactor } from '../gate/redact';
import type { Log } from '../logging';
import type { TaskRow } from '../store/rows';
import type { Store, Tables } from '../store/store';
import { loadRecord, type TaskRecord } from './record';
import { TaskChange } from './task-change';

export interface TaskRef {
  tenant: string;
  id: string;
}

export interface TaskWatcher {
  watches(ref: TaskRef): boolean;
  /** `record` is null where the events change nothing that a task shows. */
  committed(events: TaskEvent[], record: TaskRecord | null): void;
  streamed(delta: MessageDelta): void;
}

/** A task with a large change is large, so it is not sent again for each of these. */
const progressOnly = new Set<EventBody['type']>(['tool-start', 'tool-result', 'command-started']);

function notFound(message: string, detail: string): ForgeError {
  return new ForgeError('TASK_NOT_FOUND', message, { detail });
}

async function getRow({ tasks }: Tables, id: string): Promise<TaskRow> {
  const row = await tasks.first({ id });
  if (!row) throw notFound(`There is no task ${id}.`, '"forgepilot tasks" lists them.');
  return row;
}

/** Reads and changes tasks, and tells watchers of a change only once it is committed. */
export class Ledger {
  readonly watchers = new Set<TaskWatcher>();
  readonly redactor = new Redactor();

  constructor(
    private readonly store: Store,
    private readonly log: Log,
  ) {}

  /** Finds a task by any unique prefix of its id. */
  async resolve(tenant: string, prefix: string): Promise<TaskRef> {
    const start = prefix.toLowerCase();
    // "~" sorts after every character of an id. Unlike LIKE, a range gives no character a meaning.
    const [row, other] = await this.store.transact(tenant, ({ tasks }) =>
      tasks.find({ id: Between(start, `${start}~`) }, { take: 2 }),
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
    return this.commit(ref, (tables) => getRow(tables, ref.id), work);
  }

  create(tenant: string, fields: Omit<TaskRow, 'number'>, work: (task: TaskChange) => Promise<void>): Promise<void> {
    const insert = async ({ tasks }: Tables): Promise<TaskRow> => {
      const row = { ...fields, number: ((await tasks.first({}, { number: 'DESC' }))?.number ?? 0) + 1 };
      await tasks.insert(row);
      return row;
    };
    return this.commit({ tenant, id: fields.id }, insert, work);
  }

  stream(ref: TaskRef, delta: Pick<MessageDelta, 'role' | 'channel' | 'text'>): void {
    const time = new Date().toISOString();
    for (const watcher of this.watching(ref)) {
      watcher.streamed({ version: 1, taskId: ref.id, time, type: 'message-delta', ...delta });
    }
  }

  private watching(ref: TaskRef): TaskWatcher[] {
    return [...this.watchers].filter((watcher) => watcher.watches(ref));
  }

  private async commit<Value>(
    ref: TaskRef,
    load: (tables: Tables) => Promise<TaskRow>,
    work: (task: TaskChange) => Value | Promise<Value>,
  ): Promise<Value> {
    const { task, value, record } = await this.store.transact(ref.tenant, async (tables) => {
      const task = new TaskChange(await load(tables), tables, this.redactor);
      const value = await work(task);
      if (task.events.length > 0) task.row.updatedAt = task.time;
      const { id, ...columns } = task.row;
      await tables.tasks.update({ id }, columns);
      for (const { version, taskId, sequence, time, ...body } of task.events) {
        await tables.events.insert({ taskId, sequence, time, type: body.type, body });
      }
      const shows = task.events.some(({ type }) => !progressOnly.has(type));
      return { task, value, record: shows ? await loadRecord(tables, task.row) : null };
    });

    const { events, row } = task;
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
    if (events.length > 0) for (const watcher of this.watching(ref)) watcher.committed(events, record);
    return value;
  }
}
