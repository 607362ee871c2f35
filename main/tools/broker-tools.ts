import { ForgeError, toErrorData } from '@shared/errors';
import { resolveWorkspacePath } from '@shared/node/workspace-path';
import type { ToolHandlers } from '@shared/tools';
import { MAX_QUESTIONS } from '@shared/tools/workflow';
import type { ToolCallRow } from '../store/rows';
import { recordWorkSoFar } from '../tasks/changes';
import { type CommandReport, runCommand } from '../tasks/commands';
import { type TaskRun, workspaceRoot } from '../tasks/context';
import { stopJob } from '../tasks/jobs';
import type { TaskRecord } from '../tasks/record';
import type { TaskChange } from '../tasks/task-change';
import { failure, type ToolResult } from './call-log';
import { submitPlan } from './submit-plan';

export interface CallContext {
  run: TaskRun;
  record: TaskRecord;
  call: ToolCallRow;
}

/** Runs in the transaction that records the call's result. Null leaves the call waiting for the user. */
export type Settlement = (task: TaskChange) => ToolResult | null | Promise<ToolResult | null>;

function refusal(message: string, detail: string): ToolResult {
  return failure(toErrorData(new ForgeError('INVALID_INPUT', message, { detail })));
}

export const brokerTools: ToolHandlers<'broker', CallContext, Settlement> = {
  async run_command({ program, args, cwd, background, port, reason, ...terms }, { run, record, call }) {
    const { relative } = await resolveWorkspacePath(workspaceRoot(record), cwd || '.');
    const job = background || port ? { port: port ?? null } : undefined;
    const report = await runCommand(run, { program, args, cwd: relative, ...terms, job, callId: call.id });
    return () => report;
  },

  async run_check({ kind, lift }, { run, record, call }) {
    const { checks } = record.row.options;
    const reports: CommandReport[] = [];
    for (const check of checks.filter((candidate) => candidate.kind === kind)) {
      reports.push(await runCommand(run, { ...check, lift, callId: call.id }));
    }
    const kinds = [...new Set(checks.map((check) => check.kind))].join(', ') || 'none';
    if (reports.length === 0) return () => refusal(`This task has no ${kind} check.`, `Its kinds of check: ${kinds}.`);
    return () => ({
      text: reports.map(({ text }) => text).join('\n\n'),
      error: reports.find(({ error }) => error)?.error,
    });
  },

  async stop_process({ id }, { run }) {
    const { command } = await stopJob(run.ref, id);
    return () => ({ text: `Stopped: ${command}` });
  },

  async ask_user({ questions }, { run, call }) {
    await recordWorkSoFar(run);
    return (task) => {
      const asked = task.row.counters.questions[call.role] ?? 0;
      if (asked + questions.length > MAX_QUESTIONS) {
        const detail = 'Decide the rest yourself, and state your assumptions.';
        return refusal(`You may ask ${MAX_QUESTIONS} questions in all, and ${MAX_QUESTIONS - asked} are left.`, detail);
      }
      task.row.counters.questions[call.role] = asked + questions.length;
      task.emit({ type: 'questions-required', callId: call.id, questions });
      task.moveTo('clarifying', { kind: 'answers', callId: call.id, questions });
      return null;
    };
  },

  submit_plan: ({ reason, ...content }, { run, record }) => submitPlan(run, record, content),

  submit_review:
    async ({ reason, ...review }) =>
    async (task) => {
      await task.tables.patches.update({ taskId: task.row.id, version: task.row.patchVersion }, { review });
      task.emit({ type: 'review-completed', review });
      return { text: 'The review is recorded.', endsTurn: true };
    },
};
