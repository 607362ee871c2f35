import type { MigrationInterface, QueryRunner } from 'typeorm';

/** `name` must end in 13 digits, by which typeorm orders migrations. */
export function forwardMigration(name: string, statements: string[]): new () => MigrationInterface {
  return class {
    readonly name: string = name;

    async up(runner: QueryRunner): Promise<void> {
      for (const statement of statements) await runner.query(statement);
    }

    down(): Promise<void> {
      return Promise.reject(new Error('Migrations only go forward.'));
    }
  };
}
