import { randomUUID } from 'node:crypto';
import type { BrokerProtocol } from '@shared/api';
import { MAX_TITLE_LENGTH } from '@shared/domain/attachment-rules';
import type { Caller } from '@shared/domain/caller';
import { clipEnd } from '@shared/domain/clip';
import { formatCommand, parseCommandLine } from '@shared/domain/command-line';
import { nothingExcluded } from '@shared/domain/exclusions';
import type { Check, Project } from '@shared/domain/project';
import { checksOf } from '@shared/domain/project-checks';
import { modeEdits } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import { noteUnread, takeReferences } from '../conversation/inputs';
import { beginPursuit, criteriaOf } from '../conversation/pursuit';
import { firstModelName } from '../models/first-model';
import { defaultGoal, discardInputs, takeInputs } from '../modes/inputs';
import { getProject } from '../projects/projects';
import { withTaskDefaults } from '../projects/task-defaults';
import { requireBudgetForTask } from '../queue/admission';
import { mandateOf } from '../queue/mandate';
import type { TaskRow } from '../store/rows';
import { refuseViewer } from './allowed-actions';
import type { TaskServices } from './context';
import { idempotencyOf } from './idempotency';
import type { TaskRef } from './ledger';
import { renewedAllowance } from './limits';
import type { TaskChange } from './task-change';
import { requireWritable } from './user-files';

export function chooseChecks(lines: string[] | undefined, project: Project): Check[] {
  if (!lines) return checksOf(project);
  const commands = new Map(lines.map(parseCommandLine).map((command) => [formatCommand(command), command]));
  return [...commands].map(([line, command]) => ({
    kind: checksOf(project).find((known) => formatCommand(known) === line)?.kind ?? 'test',
    ...command,
  }));
}

/** For a task that the engine itself sets up. */
export interface Origin {
  continues?: string;
  /** The task whose attachments this one gets copies of. */
  attachmentsOf?: TaskRow;
  /** For a task that only runs checks. */
  withoutModel?: true;
  /** For a task that must not run without whatever set it up, and so is not started after a restart. */
  supervised?: true;
  prepare(task: TaskChange): Promise<void>;
}

/** Stores a new task as `queued`. Whatever can be known to be wrong is refused before there is a task. */
export async function createTask(
  services: TaskServices,
  caller: Caller,
  given: Params<BrokerProtocol, 'tasks.create'>,
  origin?: Origin,
): Promise<TaskRef> {
  const { store, ledger, dataFolder } = services;
  const { tenant, user, role } = caller.identity;
  const project = await store.transact(tenant, (tables) => getProject(tables, given.projectId));
  const request = origin ? given : await withTaskDefaults(store, caller, project, given);
  const { mode = 'execute', approval = 'balanced', base = 'current' } = request;
  const goal = request.goal.trim() || defaultGoal(request);
  if (!goal)
    throw new ForgeError('INVALID_INPUT', 'The goal is empty.', { detail: 'Say in a sentence what you want done.' });

  const edits = modeEdits(mode);
  if (edits) {
    refuseViewer(role, 'start a task that edits files');
    requireWritable(project);
  }
  const checks = edits || mode === 'plan' ? chooseChecks(request.checks, project) : [];
  const scripted = Boolean(project.demo) && !origin?.withoutModel;
  const fixedName = origin?.withoutModel ? 'No model' : scripted && 'Scripted demo';
  const name = fixedName || (await firstModelName(store, caller, request.profile));
  if (!fixedName) await requireBudgetForTask(services, caller, request.profile);
  const model: TaskRow['model'] = { name, scripted, environmentServer: null };

  const pursuit = request.untilMet ? beginPursuit(mode, 0) : undefined;
  const criteria = pursuit ? criteriaOf(goal, request.criteria) : request.criteria;

  const id = randomUUID();
  const inputs = await takeInputs(
    services,
    { caller, project, taskId: id },
    { ...request, criteria },
    origin?.attachmentsOf,
  );
  const now = new Date().toISOString();
  const row: Omit<TaskRow, 'number'> = {
    id,
    projectId: project.id,
    createdBy: user,
    title: clipEnd(((request.title?.trim() || goal).split('\n', 1)[0] ?? goal).trim(), MAX_TITLE_LENGTH),
    goal,
    mode,
    options: {
      ...inputs,
      pursuit,
      idempotency: idempotencyOf(caller.identity, given),
      conversation: request.conversation,
      profile: request.profile,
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
  const unread: string[] = [];
  // What the engine writes holds no mentions, and the members of a group have those of their plan's task.
  if (!origin || origin.continues) {
    const record = { row: { ...row, number: 0 }, project, plan: null, patch: null, checks: [], gate: null };
    const references = await takeReferences(services, caller, record, request).catch((error: unknown) =>
      discardInputs(dataFolder, { tenant, id }, error),
    );
    row.options.attachments?.push(...references.attachments);
    unread.push(...references.unread);
  }
  await ledger
    .create(tenant, row, async (task) => {
      task.emit({ type: 'session-started', goal, mode, continues: origin?.continues });
      noteUnread(task, unread);
      await origin?.prepare(task);
      task.row.options.mandate = origin?.supervised ? undefined : mandateOf(caller);
      task.moveTo('queued');
    })
    .catch((error: unknown) => discardInputs(dataFolder, { tenant, id }, error));
  return { tenant, id: row.id };
}
