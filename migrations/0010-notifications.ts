import { forwardMigration } from './forward';

export const Notifications = forwardMigration('Notifications1000000000010', [
  `CREATE TABLE deliveries (
    tenant TEXT NOT NULL,
    number INTEGER NOT NULL,
    id TEXT NOT NULL,
    channel TEXT NOT NULL,
    event TEXT NOT NULL,
    taskId TEXT REFERENCES tasks (id) ON DELETE CASCADE,
    task TEXT,
    offline INTEGER NOT NULL,
    state TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    nextAttemptAt TEXT,
    error TEXT,
    createdAt TEXT NOT NULL,
    PRIMARY KEY (tenant, number)
  )`,
  'CREATE INDEX deliveries_by_channel ON deliveries (tenant, channel, state, number)',
  'CREATE INDEX deliveries_by_task ON deliveries (taskId)',
  `CREATE TABLE inbound_receipts (
    tenant TEXT NOT NULL,
    digest TEXT NOT NULL,
    expiresAt TEXT NOT NULL,
    PRIMARY KEY (tenant, digest)
  )`,
  'CREATE INDEX inbound_receipts_by_end ON inbound_receipts (tenant, expiresAt)',
]);
