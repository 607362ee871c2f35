import { documentNames } from '@shared/domain/asset-terms';
import { describeDiagnostic, describeStack } from '@shared/domain/check-wording';
import type { CheckResult, Diagnostic } from '@shared/domain/checks';
import { clipEnd } from '@shared/domain/clip';
import { MAX_REFERENCE_LENGTH } from '@shared/domain/reference-terms';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { computed, type ComputedRef } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import { type Action, useAction } from '../../ui/action';
import { prepareCopy, readCopy } from '../assets/copies';
import { useConnection } from '../connection/store';
import { useTasks } from '../tasks/store';

/** With the failures it stays within what an issue may hold. */
const MAX_PATCH_BYTES = 32 * 1024;

/** All that a check has found, or one problem of it. */
export interface Finding {
  check: CheckResult;
  diagnostic?: Diagnostic;
}

export interface CheckActions {
  action: Action;
  offered: ComputedRef<{ rerunAll: boolean; rerunFailed: boolean; ask: boolean }>;
  /** Whether a fix is a message to this task, and not a new one. */
  fixesHere: ComputedRef<boolean>;
  rerun(method: 'checks.rerunAll' | 'checks.rerunFailed'): Promise<boolean>;
  explain(findings: Finding[]): Promise<boolean>;
  fix(findings: Finding[]): Promise<boolean>;
}

export function useCheckActions(task: () => Task): CheckActions {
  const [{ broker }, tasks, router, action] = [useConnection(), useTasks(), useRouter(), useAction()];
  /** A new task starts from the user's files, where the failures of a change that is not applied do not occur. */
  const isApart = computed(() => task().worktree !== null && !task().checksOnly);
  const fixesHere = computed(
    () => task().applied === null && task().changes.length > 0 && task().actions.includes('send'),
  );
  const offered = computed(() => {
    const { status, actions, checks, checksOnly } = task();
    const [isIdle, mayRecheck] = [!isRunning(status), actions.includes('recheck')];
    return {
      rerunAll: may('check') && (mayRecheck || (isIdle && !isApart.value)),
      rerunFailed: may('check') && checks.some(({ passed }) => !passed) && (checksOnly ? isIdle : mayRecheck),
      ask: isIdle,
    };
  });

  async function describe({ check, diagnostic }: Finding): Promise<string> {
    const { command, runId } = check;
    const found = diagnostic ? [diagnostic] : await broker.call('checks.diagnostics', { taskId: task().id, runId });
    return [`$ ${command}`, ...found.flatMap((each) => [describeDiagnostic(each), ...describeStack(each)])].join('\n');
  }

  /** A program's output goes to the model as data, and never as the user's own words. */
  const outputOf = async (findings: Finding[]): Promise<string> =>
    clipEnd((await Promise.all(findings.map(describe))).join('\n\n'), MAX_REFERENCE_LENGTH);

  function goalOf(verb: 'explain' | 'fix', findings: Finding[]): string {
    const commands = findings.map(({ check }) => check.command).join(', ');
    return t(`testRuns.goals.${verb}${findings[0]?.diagnostic ? 'One' : 'All'}`, { commands });
  }

  async function unappliedChange(): Promise<string> {
    if (!isApart.value || task().changes.length === 0) return '';
    await prepareCopy(broker, task().id, documentNames.patch);
    const patch = await readCopy(broker, task().id, documentNames.patch, { maxBytes: MAX_PATCH_BYTES });
    return `\n\nThis happens with the change below, which the project's files do not have:\n${await patch.text()}`;
  }

  return {
    action,
    offered,
    fixesHere,
    rerun: (method) =>
      action.run(async () => {
        const { id } = tasks.remember(await broker.call(method, { taskId: task().id }));
        if (id !== task().id) await router.push(`/tasks/${id}`);
      }),
    explain: (findings) =>
      action.run(async () => {
        const issue = (await outputOf(findings)) + (await unappliedChange());
        await tasks.create({ projectId: task().projectId, mode: 'analyze', goal: goalOf('explain', findings), issue });
      }),
    fix: (findings) =>
      action.run(async () => {
        const [{ id: taskId, projectId, checkCommands }, goal] = [task(), goalOf('fix', findings)];
        const text = await outputOf(findings);
        if (fixesHere.value)
          return tasks.call('tasks.send', {
            taskId,
            text: goal,
            references: [{ kind: 'output', title: t('panel.problems'), text }],
          });
        // A rerun of failures has only some of the checks, and a fix must pass them all.
        const checks = task().failuresOf ? undefined : checkCommands;
        return tasks.create({ projectId, mode: 'fix', goal, issue: text, checks });
      }),
  };
}
