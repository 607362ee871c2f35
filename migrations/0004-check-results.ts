import { forwardMigration } from './forward';

export const CheckResults = forwardMigration('CheckResults1000000000004', [
  'ALTER TABLE command_runs ADD COLUMN purpose TEXT',
  'ALTER TABLE command_runs ADD COLUMN partOf TEXT',
  'ALTER TABLE command_runs ADD COLUMN summary TEXT',
  'CREATE INDEX command_runs_by_tree ON command_runs (tenant, tree)',
  `CREATE TABLE run_diagnostics (
    tenant TEXT NOT NULL,
    taskId TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    diagnostics TEXT NOT NULL,
    PRIMARY KEY (taskId, number)
  )`,
  `CREATE TABLE quality_gates (
    tenant TEXT NOT NULL,
    projectId TEXT PRIMARY KEY NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    gate TEXT NOT NULL
  )`,
]);
