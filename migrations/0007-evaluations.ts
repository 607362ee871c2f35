import { forwardMigration } from './forward';

export const Evaluations = forwardMigration('Evaluations1000000000007', [
  `CREATE TABLE evaluations (
    id TEXT PRIMARY KEY NOT NULL,
    tenant TEXT NOT NULL,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    model TEXT NOT NULL,
    options TEXT NOT NULL,
    swebench TEXT,
    sandbox TEXT,
    totals TEXT NOT NULL,
    error TEXT,
    revision INTEGER NOT NULL,
    createdAt TEXT NOT NULL
  )`,
  `CREATE TABLE evaluation_cases (
    tenant TEXT NOT NULL,
    evaluationId TEXT NOT NULL REFERENCES evaluations (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    id TEXT NOT NULL,
    state TEXT NOT NULL,
    note TEXT,
    projectId TEXT,
    taskId TEXT,
    patch TEXT,
    testOutput TEXT,
    rounds INTEGER NOT NULL,
    refusals INTEGER NOT NULL,
    inputTokens INTEGER NOT NULL,
    outputTokens INTEGER NOT NULL,
    costUsd REAL,
    durationMs INTEGER NOT NULL,
    PRIMARY KEY (evaluationId, position)
  )`,
  // Each round asks for the last finished call, the number of edits, or the newest event of a type.
  'CREATE INDEX tool_calls_by_end ON tool_calls (taskId, finishedAt)',
  'CREATE INDEX tool_calls_by_name ON tool_calls (taskId, name, state, tenant)',
  'CREATE INDEX events_by_type ON events (taskId, type, sequence)',
]);
