import type { modeFields, StepProgress } from '@shared/domain/modes';
import type { PlanStep } from '@shared/domain/plan';
import type { Task } from '@shared/domain/task';
import { isEnded } from '@shared/domain/task-status';
import type { TaskRecord } from '../tasks/record';
import { modeWarnings } from './warnings';

export function plannedSteps({ row, plan }: Pick<TaskRecord, 'row' | 'plan'>): PlanStep[] {
  return row.progress?.ownSteps ?? plan?.content.steps ?? [];
}

/** The plan is fixed once it is approved, so its steps keep their numbers. */
export function stepsOf({ row, plan }: Pick<TaskRecord, 'row' | 'plan'>): StepProgress[] {
  if (!row.planApproved || !plan || row.progress?.steps?.length === 0) return [];
  return plannedSteps({ row, plan }).map(({ title, kind }, index) => {
    const state = kind === 'userApproval' && row.applied !== null ? 'done' : undefined;
    const known = row.progress?.steps?.[index];
    return { step: index + 1, title, state: state ?? known?.state ?? 'pending', missing: known?.missing ?? [] };
  });
}

export function presentModes(record: TaskRecord): Pick<Task, keyof typeof modeFields> {
  const { options, progress, summary, inbox, status } = record.row;
  // Its work was done where no step was followed: by an earlier release, or by the members of a group.
  const isUnfollowed = !progress?.steps && summary !== null;
  return {
    profile: options.profile ?? null,
    criteria: options.criteria ?? [],
    untilMet: options.pursuit !== undefined,
    attachments: options.attachments ?? [],
    queuedMessages: inbox.length > 0 && (!isEnded(status) || status === 'failed') ? (options.queued ?? []) : [],
    reviewed: options.reviewed?.label ?? null,
    steps: isUnfollowed ? [] : stepsOf(record),
    citations: progress?.citations ?? [],
    warnings: modeWarnings(record),
  };
}
