import type { MigrationInterface, QueryRunner } from 'typeorm';

const statements = [
  `CREATE TABLE projects (
    id TEXT PRIMARY KEY NOT NULL,
    tenant TEXT NOT NULL,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    trust TEXT NOT NULL,
    trustChosenAt TEXT,
    facts TEXT NOT NULL,
    demo BOOLEAN NOT NULL,
    setupCommand TEXT,
    inPlace BOOLEAN NOT NULL,
    access TEXT NOT NULL,
    openedAt TEXT NOT NULL,
    UNIQUE (tenant, path)
  )`,
  `CREATE TABLE settings (
    tenant TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (tenant, name)
  )`,
  `CREATE TABLE model_profiles (
    tenant TEXT NOT NULL,
    name TEXT NOT NULL,
    provider TEXT NOT NULL,
    baseUrl TEXT NOT NULL,
    model TEXT NOT NULL,
    keySource TEXT NOT NULL,
    keychainAccount TEXT,
    contextWindow INTEGER,
    prices TEXT,
    isDefault BOOLEAN NOT NULL,
    createdAt TEXT NOT NULL,
    PRIMARY KEY (tenant, name)
  )`,
  `CREATE TABLE tasks (
    id TEXT PRIMARY KEY NOT NULL,
    tenant TEXT NOT NULL,
    number INTEGER NOT NULL,
    projectId TEXT NOT NULL REFERENCES projects (id),
    createdBy TEXT NOT NULL,
    title TEXT NOT NULL,
    goal TEXT NOT NULL,
    mode TEXT NOT NULL,
    options TEXT NOT NULL,
    status TEXT NOT NULL,
    resumeAt TEXT NOT NULL,
    waitingFor TEXT,
    model TEXT NOT NULL,
    worktree TEXT,
    planVersion INTEGER NOT NULL,
    planApproved BOOLEAN NOT NULL,
    permits TEXT NOT NULL,
    patchVersion INTEGER NOT NULL,
    coderThread TEXT NOT NULL,
    excluded TEXT NOT NULL,
    trial TEXT,
    carry TEXT,
    rewinding TEXT,
    summary TEXT,
    inbox TEXT NOT NULL,
    counters TEXT NOT NULL,
    usage TEXT NOT NULL,
    writing TEXT,
    applied TEXT,
    "commit" TEXT,
    error TEXT,
    sequence INTEGER NOT NULL,
    createdAt TEXT NOT NULL,
    updatedAt TEXT NOT NULL,
    UNIQUE (tenant, number)
  )`,
  'CREATE INDEX tasks_by_project ON tasks (projectId, number)',
  'CREATE INDEX tasks_by_status ON tasks (status)',
  `CREATE TABLE events (
    tenant TEXT NOT NULL,
    taskId TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    sequence INTEGER NOT NULL,
    time TEXT NOT NULL,
    type TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (taskId, sequence)
  )`,
  `CREATE TABLE messages (
    tenant TEXT NOT NULL,
    taskId TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    thread TEXT NOT NULL,
    position INTEGER NOT NULL,
    content TEXT NOT NULL,
    createdAt TEXT NOT NULL,
    PRIMARY KEY (taskId, thread, position)
  )`,
  `CREATE TABLE plans (
    tenant TEXT NOT NULL,
    taskId TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    version INTEGER NOT NULL,
    content TEXT NOT NULL,
    "grant" TEXT NOT NULL,
    createdAt TEXT NOT NULL,
    PRIMARY KEY (taskId, version)
  )`,
  `CREATE TABLE tool_calls (
    tenant TEXT NOT NULL,
    taskId TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    id TEXT NOT NULL,
    thread TEXT NOT NULL,
    role TEXT NOT NULL,
    name TEXT NOT NULL,
    arguments TEXT NOT NULL,
    state TEXT NOT NULL,
    decision TEXT,
    permits TEXT NOT NULL,
    errorCode TEXT,
    startedAt TEXT,
    finishedAt TEXT,
    PRIMARY KEY (taskId, id)
  )`,
  `CREATE TABLE patches (
    tenant TEXT NOT NULL,
    taskId TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    version INTEGER NOT NULL,
    baseTree TEXT NOT NULL,
    tree TEXT NOT NULL,
    changes TEXT NOT NULL,
    review TEXT,
    createdAt TEXT NOT NULL,
    PRIMARY KEY (taskId, version)
  )`,
  `CREATE TABLE checkpoints (
    tenant TEXT NOT NULL,
    taskId TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    reason TEXT NOT NULL,
    summary TEXT,
    patchVersion INTEGER NOT NULL,
    files INTEGER NOT NULL,
    thread TEXT NOT NULL,
    messageCount INTEGER NOT NULL,
    excluded TEXT NOT NULL,
    inbox TEXT NOT NULL,
    createdAt TEXT NOT NULL,
    PRIMARY KEY (taskId, number)
  )`,
  `CREATE TABLE command_runs (
    tenant TEXT NOT NULL,
    taskId TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    callId TEXT,
    command TEXT NOT NULL,
    cwd TEXT NOT NULL,
    checkKind TEXT,
    tree TEXT,
    exitCode INTEGER,
    errorCode TEXT,
    startedAt TEXT NOT NULL,
    durationMs INTEGER,
    PRIMARY KEY (taskId, number)
  )`,
  `CREATE TABLE spending (
    tenant TEXT NOT NULL,
    day TEXT NOT NULL,
    costUsd REAL NOT NULL,
    PRIMARY KEY (tenant, day)
  )`,
  `CREATE TABLE landings (
    id TEXT PRIMARY KEY NOT NULL,
    tenant TEXT NOT NULL,
    projectId TEXT NOT NULL REFERENCES projects (id),
    createdBy TEXT NOT NULL,
    tasks TEXT NOT NULL,
    status TEXT NOT NULL,
    apply BOOLEAN NOT NULL,
    conflicts TEXT NOT NULL,
    setup TEXT,
    checks TEXT NOT NULL,
    userTree TEXT,
    tree TEXT,
    stale BOOLEAN NOT NULL,
    warnings TEXT NOT NULL,
    applied TEXT,
    error TEXT,
    createdAt TEXT NOT NULL,
    updatedAt TEXT NOT NULL
  )`,
];

export class FirstTables implements MigrationInterface {
  // typeorm orders migrations by the 13 digits that end their names.
  readonly name: string = 'FirstTables1000000000001';

  async up(runner: QueryRunner): Promise<void> {
    for (const statement of statements) await runner.query(statement);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward.'));
  }
}
