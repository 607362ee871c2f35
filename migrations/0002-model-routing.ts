import { forwardMigration } from './forward';

export const ModelRouting = forwardMigration('ModelRouting1000000000002', [
  `CREATE TABLE model_requests (
    id TEXT PRIMARY KEY NOT NULL,
    tenant TEXT NOT NULL,
    number INTEGER NOT NULL,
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
  'CREATE UNIQUE INDEX model_requests_in_order ON model_requests (tenant, number)',
  'CREATE INDEX model_requests_by_task ON model_requests (tenant, taskId, number)',
  'CREATE INDEX model_requests_by_profile ON model_requests (tenant, profile, number)',
  `CREATE TABLE model_usage (
    tenant TEXT NOT NULL,
    scope TEXT NOT NULL,
    purpose TEXT NOT NULL,
    profile TEXT NOT NULL,
    model TEXT NOT NULL,
    totals TEXT NOT NULL,
    PRIMARY KEY (tenant, scope, purpose, profile, model)
  )`,
  "ALTER TABLE model_profiles ADD COLUMN options TEXT NOT NULL DEFAULT '{}'",
  "ALTER TABLE model_profiles ADD COLUMN headers TEXT NOT NULL DEFAULT '[]'",
  'ALTER TABLE model_profiles ADD COLUMN lastCheck TEXT',
  // Nothing said what a profile was for, and the router must not send a task to an embedding model.
  `UPDATE model_profiles SET options = '{"embeddings":true}' WHERE NOT isDefault AND (model LIKE '%embed%' OR name IN (
    SELECT json_extract(value, '$.embeddingProfile') FROM settings
    WHERE settings.tenant = model_profiles.tenant AND settings.name LIKE 'index:%'
  ))`,
]);
