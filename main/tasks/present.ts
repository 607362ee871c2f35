import { formatCommand } from '@shared/domain/command-line';
import type { Task } from '@shared/domain/task';
import type { UserRole } from '@shared/domain/vocabulary';
import { presentChecks } from '../checks/present';
import { presentModes } from '../modes/present';
import { allowedActions } from './allowed-actions';
import { exclusionsOf } from './choice';
import { type TaskRecord, verdictOf } from './record';

/** A task as a client with this role sees it. Scripts rely on these fields: add to them, and never change one. */
export function presentTask(record: TaskRecord, role: UserRole): Task {
  const { row, project, plan, patch, checks } = record;
  const worktree = row.options.inPlace ? null : row.worktree;
  return {
    id: row.id,
    projectId: project.id,
    projectPath: project.path,
    title: row.title,
    goal: row.goal,
    mode: row.mode,
    approval: row.options.approval,
    base: row.options.base,
    status: row.status,
    actions: allowedActions(record, role),
    model: { name: row.model.name, scripted: row.model.scripted },
    inPlace: row.options.inPlace,
    worktree: worktree?.root ?? null,
    branch: worktree?.branch ?? null,
    waitingFor: row.waitingFor,
    plan: plan && { version: plan.version, content: plan.content, grant: plan.grant },
    permits: row.permits,
    changes: patch?.changes ?? [],
    excluded: exclusionsOf(record),
    tree: patch?.tree ?? null,
    checkCommands: row.options.checks.map(formatCommand),
    checks,
    verdict: verdictOf(record),
    review: patch?.review ?? null,
    summary: row.summary,
    applied: row.applied,
    commit: row.commit,
    usage: row.usage,
    ...presentChecks(record),
    ...presentModes(record),
    group: row.options.group ?? null,
    error: row.error,
    sequence: row.sequence,
    createdAt: row.createdAt,
    updatedAt: row.updatedAt,
  };
}
