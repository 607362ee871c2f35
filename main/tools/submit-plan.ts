import type { Plan } from '@shared/domain/plan';
import { grantOf } from '../gate/grant';
import { execScope, type TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import type { TaskChange } from '../tasks/task-change';
import type { ToolResult } from './call-log';

export async function submitPlan(
  run: TaskRun,
  record: TaskRecord,
  content: Plan,
): Promise<(task: TaskChange) => Promise<ToolResult>> {
  const count = (): Promise<number> => run.exec.call('countUncommitted', { scope: execScope(run, record) });
  // It only decides whether a choice is offered, so mode plan can do without git.
  const uncommitted = record.row.options.approvePlan ? 0 : await count().catch(() => 0);
  const standing = { access: record.project.access, policy: await run.policies.resolve(run.caller) };
  return async (task) => {
    const { row } = task;
    if (row.inbox.length > 0) {
      return {
        text: 'The plan was not shown, because the user has just written. Read their message, then submit it again.',
      };
    }
    // What the user forbade in an earlier version stays forbidden.
    const plan = { version: ++row.planVersion, content, grant: grantOf(content, record.plan?.grant, standing) };
    await task.tables.plans.insert({ taskId: row.id, ...plan, createdAt: task.time });
    task.emit({ type: 'plan-required', plan });
    row.counters.invalidReplies = 0;
    if (row.options.approvePlan) task.approvePlan({ inAdvance: true });
    else task.moveTo('awaitingPlanApproval', { kind: 'plan', version: plan.version, uncommitted });
    return { text: 'The plan is with the user.', endsTurn: true };
  };
}
