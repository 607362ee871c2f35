import type { MigrationInterface } from 'typeorm';
import { FirstTables } from './0001-first-tables';

/** Append only: a released migration has already run on users' data, and must never be edited. */
export const migrations: (new () => MigrationInterface)[] = [FirstTables];
