import { EventEmitter } from 'node:events';
import { ForgeError } from '@shared/errors';
import Database from 'better-sqlite3';
import pLimit from 'p-limit';
import { DataSource, type EntitySchema, QueryFailedError } from 'typeorm';
import { migrations } from '../../migrations';
import { backUp } from './backups';
import { databaseError, databaseFile, isDamage, isOutOfRoom, whileLogIsHeld } from './database-file';
import { entities } from './entities';
import { prepareDatabase } from './prepare';
import { recordDamage } from './restoration';
import { Table } from './table';

type Entities = typeof entities;
export type Tables = {
  [Name in keyof Entities]: Entities[Name] extends EntitySchema<infer Row extends object> ? Table<Row> : never;
};

/** After `damaged` the store refuses all work, and the next to open it restores a backup. */
export class Store extends EventEmitter<{ damaged: []; outOfRoom: [] }> {
  /** There is one connection, so work that overlapped a transaction would see its rows and share its rollback. */
  private readonly queue = pLimit(1);
  private damage: ForgeError | null = null;
  /** Whether damage has been met and recorded. If there was no room for that, a new start would only meet it again. */
  awaitsRestoration = false;

  private constructor(
    private readonly dataFolder: string,
    private readonly source: DataSource,
    private readonly connection: Database.Database,
  ) {
    super();
  }

  /** Restores a backup if the database is damaged, also where only a migration finds that out. */
  static async open(dataFolder: string, mayRetry = true): Promise<Store> {
    const file = databaseFile(dataFolder);
    let connection: Database.Database | undefined;
    const source = new DataSource({
      type: 'better-sqlite3',
      driver: Database,
      database: file,
      enableWAL: true,
      prepareDatabase: (database: Database.Database) => void (connection = database),
      entities: Object.values(entities),
      migrations,
      migrationsRun: true,
    });
    try {
      await prepareDatabase(dataFolder);
      return new Store(dataFolder, await source.initialize(), connection as Database.Database);
    } catch (error) {
      connection?.close();
      if (error instanceof ForgeError) throw error;
      const cause = (error instanceof QueryFailedError ? error.driverError : error) as Error;
      if (!isDamage(cause) || !mayRetry) throw databaseError(`${file} cannot be opened`, cause);
      await recordDamage(dataFolder);
      return Store.open(dataFolder, false);
    }
  }

  /** Runs `work` alone and atomically. It must wait for nothing but the tables, least of all another transaction. */
  transact<Value>(tenant: string, work: (tables: Tables) => Promise<Value>): Promise<Value> {
    const tables = Object.entries(entities).map(([name, entity]: [string, EntitySchema]) => [
      name,
      new Table(this.source.getRepository(entity), tenant),
    ]);
    return this.atomically(() => work(Object.fromEntries(tables) as Tables));
  }

  /** One setting of every tenant that has it, for a broker that is starting. */
  async settingByTenant<Value>(name: string): Promise<Map<string, Value>> {
    const query = 'SELECT tenant, value FROM settings WHERE name = ?';
    const rows = await this.atomically(() => this.source.query<{ tenant: string; value: string }[]>(query, [name]));
    return new Map(rows.map(({ tenant, value }) => [tenant, JSON.parse(value) as Value]));
  }

  /** Whether the database, and so each of its backups, holds anything of another tenant's. */
  async isShared(tenant: string): Promise<boolean> {
    const selections = ['projects', 'settings', 'model_profiles'].map((table) => `SELECT tenant FROM ${table}`);
    const query = `SELECT 1 FROM (${selections.join(' UNION ')}) WHERE tenant <> ? LIMIT 1`;
    return (await this.atomically(() => this.source.query<unknown[]>(query, [tenant]))).length > 0;
  }

  /** Rewrites the file, so that deleted rows cannot be read from its free pages. It takes as long as there are rows. */
  compact(): Promise<void> {
    return this.queue(() => void this.connection.exec('VACUUM').pragma('wal_checkpoint(TRUNCATE)'));
  }

  /** For recovery after a crash, which crosses tenants. */
  async tenantsWithTasks(): Promise<string[]> {
    const query = 'SELECT DISTINCT tenant FROM tasks';
    const rows = await this.atomically(() => this.source.query<{ tenant: string }[]>(query));
    return rows.map(({ tenant }) => tenant);
  }

  /** For the server's owner. What a tenant has spent outlasts its tasks. */
  async tenantsWithUse(): Promise<string[]> {
    const query = ['projects', 'spending', 'model_usage'].map((table) => `SELECT tenant FROM ${table}`).join(' UNION ');
    const rows = await this.atomically(() => this.source.query<{ tenant: string }[]>(query));
    return rows.map(({ tenant }) => tenant);
  }

  /** It reads the whole file, so it also finds damage that no query has met. Other work goes on meanwhile. */
  async backUp(): Promise<void> {
    try {
      await backUp(this.dataFolder);
    } catch (error) {
      throw await this.explain('The database could not be backed up', error as Error);
    }
  }

  close(): Promise<void> {
    const destroy = (): Promise<void> => this.source.destroy();
    return this.queue(() => (this.damage ? whileLogIsHeld(databaseFile(this.dataFolder), destroy) : destroy()));
  }

  /**
   * Not typeorm's transaction: on a full disk SQLite rolls back by itself, typeorm loses count, and later transactions
   * become savepoints that may never be committed.
   */
  private atomically<Value>(work: () => Promise<Value>): Promise<Value> {
    const { connection } = this;
    return this.queue(async () => {
      if (this.damage) throw this.damage;
      try {
        connection.exec('BEGIN');
        const value = await work();
        connection.exec('COMMIT');
        return value;
      } catch (error) {
        if (connection.inTransaction) connection.exec('ROLLBACK');
        const cause: unknown = error instanceof QueryFailedError ? error.driverError : error;
        if (!(cause instanceof Database.SqliteError)) throw error;
        if (isOutOfRoom(cause)) this.emit('outOfRoom');
        throw await this.explain('The database refused a change', cause);
      }
    });
  }

  private async explain(summary: string, cause: Error): Promise<ForgeError> {
    if (!isDamage(cause)) return databaseError(summary, cause);
    if (this.damage) return this.damage;
    this.damage = databaseError(`${databaseFile(this.dataFolder)} is damaged`, cause);
    this.awaitsRestoration = await recordDamage(this.dataFolder).then(
      () => true,
      () => false,
    );
    this.emit('damaged');
    return this.damage;
  }
}
