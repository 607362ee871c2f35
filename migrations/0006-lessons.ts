import { forwardMigration } from './forward';

export const Lessons = forwardMigration('Lessons1000000000006', [
  `CREATE TABLE lessons (
    id TEXT PRIMARY KEY NOT NULL,
    tenant TEXT NOT NULL,
    projectId TEXT NOT NULL,
    source TEXT NOT NULL,
    situation TEXT NOT NULL,
    advice TEXT NOT NULL,
    files TEXT NOT NULL,
    command TEXT,
    marks TEXT NOT NULL,
    request TEXT NOT NULL,
    taskId TEXT,
    seen INTEGER NOT NULL,
    recalled INTEGER NOT NULL,
    helped INTEGER NOT NULL,
    missed INTEGER NOT NULL,
    createdAt TEXT NOT NULL,
    updatedAt TEXT NOT NULL
  )`,
  'CREATE INDEX lessons_by_project ON lessons (tenant, projectId)',
  `CREATE TABLE lesson_recalls (
    tenant TEXT NOT NULL,
    taskId TEXT NOT NULL,
    lessonId TEXT NOT NULL,
    occasion TEXT NOT NULL,
    patchVersion INTEGER NOT NULL,
    outcome TEXT,
    PRIMARY KEY (taskId, lessonId, occasion)
  )`,
  `CREATE TABLE open_failures (
    tenant TEXT NOT NULL,
    taskId TEXT NOT NULL,
    signature TEXT NOT NULL,
    failure TEXT NOT NULL,
    patchVersion INTEGER NOT NULL,
    fix TEXT,
    PRIMARY KEY (taskId, signature)
  )`,
  `CREATE TABLE briefs (
    projectId TEXT PRIMARY KEY NOT NULL,
    tenant TEXT NOT NULL,
    facts TEXT NOT NULL,
    gatheredAt TEXT NOT NULL,
    written TEXT
  )`,
]);
