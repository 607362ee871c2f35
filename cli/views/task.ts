import type { Question } from '@shared/domain/plan';
import { pickedOptions } from '@shared/domain/questions';
import type { Task } from '@shared/domain/task';
import { isRunning, type TaskStatus } from '@shared/domain/task-status';
import type { Broker } from '@shared/node/broker-client';
import { bold, count, cyan, dim, green, indent, lines, oneLine, paragraphs, red, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { describeCommit } from './commit';
import { describeToolRequest } from './approval';
import { describeChanges, describeReview } from './changes';
import { describeChecks } from './checks';
import { describeError } from './error';
import { describeLimit } from './limit';
import {
  describeAttachments,
  describeCitations,
  describeCriteria,
  describePlanProgress,
  describeWarnings,
} from './modes';
import { describeNextSteps, shortId } from './next-steps';
import { describeWaitingPlan } from './plan';

const statusWords: Record<TaskStatus, string> = {
  draft: 'draft',
  queued: 'queued',
  analyzing: 'reading the project',
  clarifying: 'waiting for answers',
  awaitingPlanApproval: 'waiting for plan approval',
  approved: 'preparing the workspace',
  executing: 'making the change',
  awaitingToolApproval: 'waiting for permission',
  validating: 'running the checks',
  reviewing: 'reviewing the change',
  awaitingPatchApproval: 'ready to apply',
  paused: 'paused',
  interrupted: 'interrupted',
  completed: 'completed',
  failed: 'failed',
  cancelled: 'cancelled',
  rolledBack: 'rolled back',
};

export function describeStatus(status: TaskStatus): string {
  const colours = { completed: green, failed: red, interrupted: red, cancelled: dim, rolledBack: dim };
  const colour = status in colours ? colours[status as keyof typeof colours] : isRunning(status) ? cyan : yellow;
  return colour(t(statusWords[status]));
}

const questionHints: Record<NonNullable<Question['kind']>, string> = {
  text: '',
  single: 'pick one',
  multiple: 'pick any',
  file: 'a path in the project',
  confirm: 'a risk: yes or no',
};

export function describeQuestion({ text, kind = 'text', options = [] }: Question): string {
  const hint = questionHints[kind] && ` ${(kind === 'confirm' ? yellow : dim)(`(${questionHints[kind]})`)}`;
  const isNumbered = pickedOptions('1', options) !== null && kind !== 'confirm' && kind !== 'file';
  const rows = options.map((option, index) => `  ${dim(isNumbered ? `${index + 1}.` : '-')} ${oneLine(option)}`);
  return lines(bold(text) + hint, ...rows);
}

export function describeResult(task: Task, { inDetail = false } = {}): string {
  return paragraphs(
    inDetail && describeCitations(task.citations),
    inDetail && describePlanProgress(task),
    describeChanges(task, { inDetail }),
    task.mode !== 'review' && describeChecks(task),
    task.review && describeReview(task.review, shortId(task)),
    (inDetail || task.review !== null) && describeCriteria(task),
    describeWarnings(task),
  );
}

function describeBase({ base }: Task, uncommitted: number): string {
  if (!uncommitted) return '';
  const outcome = base === 'head' ? t`starts from the last commit instead` : t`starts from your files as they are`;
  return t`You have ${count(uncommitted, 'uncommitted file')}. The task ${outcome}.`;
}

/** What the person needs to know in order to give the task what it waits for. */
export async function describeWait(broker: Broker, task: Task): Promise<string> {
  const { waitingFor, plan } = task;
  switch (waitingFor?.kind) {
    case 'answers':
      return paragraphs(...waitingFor.questions.map(describeQuestion));
    case 'plan':
      return paragraphs(
        plan && (await describeWaitingPlan(broker, task, plan)),
        describeBase(task, waitingFor.uncommitted),
      );
    case 'tool':
      return describeToolRequest(broker, task.projectId, waitingFor);
    case 'patch':
      return describeResult(task);
    case 'limit':
      return yellow(describeLimit(waitingFor));
    case undefined:
      return '';
  }
}

export function describeHeading(task: Task): string {
  const model = task.model.scripted ? 'scripted model' : task.model.name;
  return lines(bold(oneLine(task.title)), dim(`${shortId(task)} · ${task.mode} · ${model} · ${task.projectPath}`));
}

/** How the task stands, and what to type next. */
export function describeStanding(task: Task): string {
  const isApplied = task.status === 'completed' && task.applied !== null && !task.commit?.picked;
  const applied =
    isApplied && `Applied to ${count(task.applied?.length ?? 0, 'file')}. Nothing is staged or committed.`;
  const isUnsettled = task.inPlace && task.changes.length > 0 && task.actions.includes('apply');
  const inPlace = isUnsettled && 'Its change is in your files already: "apply" keeps it, and "rollback" takes it out.';
  return paragraphs(
    lines(
      `Task ${shortId(task)}: ${describeStatus(task.status)}.`,
      applied,
      describeCommit(task),
      inPlace,
      task.error && describeError(task.error),
    ),
    describeNextSteps(task),
  );
}

export async function describeTask(broker: Broker, task: Task, failedChecks: string): Promise<string> {
  const { usage } = task;
  return paragraphs(
    lines(
      describeHeading(task),
      task.worktree && dim(`worktree ${task.worktree}`),
      dim(`${count(usage.rounds, 'model request')}, ${count(usage.inputTokens + usage.outputTokens, 'token')}`),
    ),
    task.goal !== task.title && lines(bold('Request'), indent(task.goal)),
    describeAttachments(task),
    task.summary && lines(bold('Summary'), indent(task.summary)),
    failedChecks,
    describeResult(task, { inDetail: true }),
    task.waitingFor?.kind !== 'patch' && (await describeWait(broker, task)),
    describeStanding(task),
  );
}
