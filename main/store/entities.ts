import { EntitySchema, type EntitySchemaColumnOptions as Column } from 'typeorm';
import type * as Rows from './rows';

const text: Column = { type: 'text' };
const integer: Column = { type: 'integer' };
const boolean: Column = { type: 'boolean' };
const json: Column = { type: 'simple-json' };
const key = (column: Column): Column => ({ ...column, primary: true });
const optional = (column: Column): Column => ({ ...column, nullable: true });

function entity<Row>(name: string, columns: Record<keyof Row, Column> & { tenant?: Column }): EntitySchema<Row> {
  return new EntitySchema<Row>({ name, tableName: name, columns: { tenant: text, ...columns } });
}

export const entities = {
  projects: entity<Rows.ProjectRow>('projects', {
    id: key(text),
    name: text,
    path: text,
    trust: text,
    trustChosenAt: optional(text),
    facts: json,
    demo: boolean,
    openedAt: text,
  }),
  settings: entity<Rows.SettingRow>('settings', { tenant: key(text), name: key(text), value: json }),
  modelProfiles: entity<Rows.ModelProfileRow>('model_profiles', {
    tenant: key(text),
    name: key(text),
    provider: text,
    baseUrl: text,
    model: text,
    keySource: text,
    keychainAccount: optional(text),
    contextWindow: optional(integer),
    isDefault: boolean,
    createdAt: text,
  }),
  tasks: entity<Rows.TaskRow>('tasks', {
    id: key(text),
    number: integer,
    projectId: text,
    createdBy: text,
    title: text,
    goal: text,
    mode: text,
    options: json,
    status: text,
    resumeAt: text,
    waitingFor: optional(json),
    model: json,
    worktree: optional(json),
    planVersion: integer,
    planApproved: boolean,
    patchVersion: integer,
    summary: optional(text),
    inbox: json,
    counters: json,
    usage: json,
    writing: optional(text),
    applied: optional(json),
    error: optional(json),
    sequence: integer,
    createdAt: text,
    updatedAt: text,
  }),
  events: entity<Rows.EventRow>('events', {
    taskId: key(text),
    sequence: key(integer),
    time: text,
    type: text,
    body: json,
  }),
  messages: entity<Rows.MessageRow>('messages', {
    taskId: key(text),
    thread: key(text),
    position: key(integer),
    content: json,
    createdAt: text,
  }),
  plans: entity<Rows.PlanRow>('plans', {
    taskId: key(text),
    version: key(integer),
    content: json,
    grant: json,
    createdAt: text,
  }),
  toolCalls: entity<Rows.ToolCallRow>('tool_calls', {
    taskId: key(text),
    id: key(text),
    thread: text,
    role: text,
    name: text,
    arguments: text,
    state: text,
    decision: optional(text),
    errorCode: optional(text),
    startedAt: optional(text),
    finishedAt: optional(text),
  }),
  patches: entity<Rows.PatchRow>('patches', {
    taskId: key(text),
    version: key(integer),
    baseTree: text,
    tree: text,
    changes: json,
    review: optional(json),
    createdAt: text,
  }),
  commandRuns: entity<Rows.CommandRunRow>('command_runs', {
    taskId: key(text),
    number: key(integer),
    callId: optional(text),
    command: text,
    cwd: text,
    checkKind: optional(text),
    tree: optional(text),
    exitCode: optional(integer),
    errorCode: optional(text),
    startedAt: text,
    durationMs: optional(integer),
  }),
};
