import { randomUUID } from 'node:crypto';
import type { BrokerProtocol } from '@shared/api';
import type { Caller } from '@shared/domain/caller';
import { clipEnd } from '@shared/domain/clip';
import { formatCommand, parseCommandLine } from '@shared/domain/command-line';
import { nothingExcluded } from '@shared/domain/exclusions';
import type { Check, Project } from '@shared/domain/project';
import { modeEdits } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import { activeModel } from '../models/connection';
import { getProject } from '../projects/projects';
import type { TaskRow } from '../store/rows';
import { refuseViewer } from './allowed-actions';
import type { TaskServices } from './context';
import type { TaskRef } from './ledger';
import { renewedAllowance } from './limits';
import type { TaskChange } from './task-change';
import { requireWritable } from './user-files';

const MAX_TITLE_LENGTH = 80;

function chooseChecks(lines: string[] | undefined, { facts }: Project): Check[] {
  if (!lines) return facts.checks;
  const commands = new Map(lines.map(parseCommandLine).map((command) => [formatCommand(command), command]));
  return [...commands].map(([line, command]) => ({
    kind: facts.checks.find((known) => formatCommand(known) === line)?.kind ?? 'test',
    ...command,
  }));
}

/** Stores a new task as `queued`. Whatever can be known to be wrong is refused before there is a task. */
export async function createTask(
  { store, ledger }: TaskServices,
  caller: Caller,
  request: Params<BrokerProtocol, 'tasks.create'>,
  followUp?: { continues?: string; prepare(task: TaskChange): Promise<void> },
): Promise<TaskRef> {
  const { tenant, user, role } = caller.identity;
  const { mode = 'execute', approval = 'balanced', base = 'current' } = request;
  const goal = request.goal.trim();
  if (!goal)
    throw new ForgeError('INVALID_INPUT', 'The goal is empty.', { detail: 'Say in a sentence what you want done.' });

  const project = await store.transact(tenant, (tables) => getProject(tables, request.projectId));
  const edits = modeEdits(mode);
  if (edits) {
    refuseViewer(role, 'start a task that edits files');
    requireWritable(project);
  }
  const checks = edits || mode === 'plan' ? chooseChecks(request.checks, project) : [];
  const model: TaskRow['model'] = project.demo
    ? { name: 'Scripted demo', scripted: true, environmentServer: null }
    : { name: (await activeModel(store, caller)).model, scripted: false, environmentServer: null };

  const now = new Date().toISOString();
  const row: Omit<TaskRow, 'number'> = {
    id: randomUUID(),
    projectId: project.id,
    createdBy: user,
    title: clipEnd((goal.split('\n', 1)[0] ?? goal).trim(), MAX_TITLE_LENGTH),
    goal,
    mode,
    options: {
      approval,
      base,
      checks,
      approvePlan: edits && Boolean(request.approvePlan),
      apply: Boolean(request.apply),
      inPlace: project.inPlace && (edits || mode === 'plan') && base === 'current',
    },
    status: 'draft',
    resumeAt: mode === 'review' ? 'reviewing' : 'analyzing',
    waitingFor: null,
    model,
    worktree: null,
    planVersion: 0,
    planApproved: false,
    permits: [],
    patchVersion: 0,
    coderThread: 'coder',
    excluded: nothingExcluded,
    trial: null,
    carry: null,
    rewinding: null,
    summary: null,
    inbox: [],
    counters: { ...renewedAllowance, repairs: 0, repairedPatch: 0, questions: {}, waived: {} },
    usage: { rounds: 0, inputTokens: 0, outputTokens: 0, toolCalls: 0, runningMs: 0, costUsd: 0 },
    writing: null,
    applied: null,
    commit: null,
    error: null,
    sequence: 0,
    createdAt: now,
    updatedAt: now,
  };
  await ledger.create(tenant, row, async (task) => {
    task.emit({ type: 'session-started', goal, mode, continues: followUp?.continues });
    await followUp?.prepare(task);
    task.moveTo('queued');
  });
  return { tenant, id: row.id };
}
