import { forwardMigration } from './forward';

export const ModelRouting = forwardMigration('ModelRouting1000000000002', [
  `CREATE TABLE model_requests (
    id TEXT PRIMARY KEY NOT NULL,
    tenant TEXT NOT NULL,
    taskId TEXT,
    thread TEXT,
    purpose TEXT NOT NULL,
    profile TEXT,
    model TEXT NOT NULL,
    costUsd REAL,
    startedAt TEXT NOT NULL,
    durationMs INTEGER NOT NULL,
    firstTokenMs INTEGER,
    httpStatus INTEGER,
    errorCode TEXT,
    usage TEXT,
    shape TEXT,
    rawFile TEXT
  )`,
  'CREATE INDEX model_requests_by_task ON model_requests (tenant, taskId, startedAt)',
]);
