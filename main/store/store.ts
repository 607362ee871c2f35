import path from 'node:path';
import { ForgeError } from '@shared/errors';
import Database from 'better-sqlite3';
import pLimit from 'p-limit';
import { DataSource, type EntitySchema, QueryFailedError } from 'typeorm';
import { migrations } from '../../migrations';
import { entities } from './entities';
import { Table } from './table';

type Entities = typeof entities;
export type Tables = {
  [Name in keyof Entities]: Entities[Name] extends EntitySchema<infer Row extends object> ? Table<Row> : never;
};

function refuseNewerFormat(database: Database.Database, file: string): void {
  if (!database.prepare("SELECT 1 FROM sqlite_master WHERE name = 'migrations'").get()) return;
  const known = new Set(migrations.map((Migration) => new Migration().name));
  const ran = database.prepare<[], string>('SELECT name FROM migrations').pluck().all();
  if (ran.every((name) => known.has(name))) return;
  database.close();
  throw new ForgeError('UPGRADE_REQUIRED', `${file} was written by a newer ForgePilot.`, {
    detail: 'Upgrade ForgePilot, or set FORGEPILOT_HOME to another folder. The file has not been changed.',
  });
}

function databaseError(summary: string, cause: Error): ForgeError {
  return new ForgeError('DATABASE_ERROR', `${summary}: ${cause.message}.`, {
    detail: 'Check the free disk space and the permissions of the data folder. If the file is damaged, move it aside.',
    recoverable: true,
    cause,
  });
}

export class Store {
  /** There is one connection, so work that overlapped a transaction would see its rows and share its rollback. */
  private readonly queue = pLimit(1);

  private constructor(private readonly source: DataSource) {}

  static async open(dataFolder: string): Promise<Store> {
    const file = path.join(dataFolder, 'forgepilot.db');
    const source = new DataSource({
      type: 'better-sqlite3',
      driver: Database,
      database: file,
      enableWAL: true,
      prepareDatabase: (database: Database.Database) => refuseNewerFormat(database, file),
      entities: Object.values(entities),
      migrations,
      migrationsRun: true,
    });
    try {
      return new Store(await source.initialize());
    } catch (error) {
      throw error instanceof ForgeError ? error : databaseError(`${file} cannot be opened`, error as Error);
    }
  }

  /** Runs `work` alone and atomically. It must wait for nothing but the tables, least of all another transaction. */
  async transact<Value>(tenant: string, work: (tables: Tables) => Promise<Value>): Promise<Value> {
    try {
      return await this.queue(() =>
        this.source.transaction((manager) => {
          const tables = Object.entries(entities).map(([name, entity]: [string, EntitySchema]) => [
            name,
            new Table(manager.getRepository(entity), tenant),
          ]);
          return work(Object.fromEntries(tables) as Tables);
        }),
      );
    } catch (error) {
      throw error instanceof QueryFailedError ? databaseError('The database refused a change', error) : error;
    }
  }

  /** For recovery after a crash, the one job that crosses tenants. */
  async tenantsWithTasks(): Promise<string[]> {
    const rows = await this.queue(() => this.source.query<{ tenant: string }[]>('SELECT DISTINCT tenant FROM tasks'));
    return rows.map(({ tenant }) => tenant);
  }

  close(): Promise<void> {
    return this.queue(() => this.source.destroy());
  }
}
