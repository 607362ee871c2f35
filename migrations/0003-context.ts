import { forwardMigration } from './forward';

export const Context = forwardMigration('Context1000000000003', [
  `CREATE TABLE context_choices (
    tenant TEXT NOT NULL,
    taskId TEXT PRIMARY KEY NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    cap INTEGER,
    items TEXT NOT NULL
  )`,
  `CREATE TABLE context_files (
    tenant TEXT NOT NULL,
    taskId TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    path TEXT NOT NULL,
    revision INTEGER NOT NULL,
    part TEXT NOT NULL,
    PRIMARY KEY (taskId, path)
  )`,
]);
