import { forwardMigration } from './forward';

export const Groups = forwardMigration('Groups1000000000005', [
  `CREATE TABLE task_groups (
    id TEXT PRIMARY KEY NOT NULL,
    tenant TEXT NOT NULL,
    kind TEXT NOT NULL,
    projectId TEXT NOT NULL REFERENCES projects (id),
    planTaskId TEXT NOT NULL UNIQUE REFERENCES tasks (id),
    title TEXT NOT NULL,
    remarks TEXT NOT NULL,
    base TEXT NOT NULL,
    workers INTEGER NOT NULL,
    apply BOOLEAN NOT NULL,
    stopped TEXT,
    trial TEXT,
    error TEXT,
    createdAt TEXT NOT NULL
  )`,
  'CREATE INDEX task_groups_by_age ON task_groups (tenant, createdAt)',
  `CREATE TABLE group_parts (
    tenant TEXT NOT NULL,
    groupId TEXT NOT NULL REFERENCES task_groups (id),
    number INTEGER NOT NULL,
    title TEXT NOT NULL,
    steps TEXT NOT NULL,
    "after" TEXT NOT NULL,
    content TEXT NOT NULL,
    "grant" TEXT NOT NULL,
    profile TEXT,
    taskId TEXT UNIQUE REFERENCES tasks (id),
    acceptedChoice TEXT,
    formerTaskIds TEXT NOT NULL,
    PRIMARY KEY (groupId, number)
  )`,
  `CREATE TABLE board_messages (
    tenant TEXT NOT NULL,
    groupId TEXT NOT NULL REFERENCES task_groups (id),
    number INTEGER NOT NULL,
    part INTEGER,
    sender TEXT NOT NULL,
    text TEXT NOT NULL,
    createdAt TEXT NOT NULL,
    PRIMARY KEY (groupId, number)
  )`,
]);
