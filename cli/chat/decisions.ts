// Asks what a task waits for. `signal` aborts when the task moves on, and each call names the state that was shown.
import { rulesFor } from '@shared/domain/approvals';
import { holdsAtGate } from '@shared/domain/checks';
import type { Question } from '@shared/domain/plan';
import type { Task, ToolRequest } from '@shared/domain/task';
import type { TaskAction } from '@shared/domain/task-status';
import { answerQuestions, asSeen } from '../drive/decisions';
import { editPlan } from '../plan-edits';
import { count } from '../terminal/text';
import { t } from '../terminal/words';
import { describePermit } from '../views/permit';
import { DiffView } from './diff-view';
import { readHunks } from './hunks';
import { Menu } from './prompts';
import type { Screen } from './screen';
import { ensureTrust } from './set-up';
import type { Workspace } from './workspace';

/** The task after the decision. Null leaves it waiting, and `again` goes back to the first question. */
type Decision = Promise<Task | null | 'again'>;

async function askQuestion(screen: Screen, question: Question, signal: AbortSignal): Promise<string | null> {
  const { text, kind, options = [] } = question;
  if (kind === 'confirm') {
    const choices = [
      { value: 'no', label: t`No` },
      { value: 'yes', label: t`Yes` },
    ];
    return screen.choose(text, choices, signal);
  }
  if (options.length > 0) {
    const choices = [...options.map((label) => ({ value: label, label })), { value: '', label: t`Something else…` }];
    const picked = await screen.ask(new Menu(text, choices, kind === 'multiple'), signal);
    if (!picked) return null;
    if (picked.length > 0 && !picked.includes('')) return picked.join(', ');
    return screen.askLine(text, signal, picked.join(', '));
  }
  return screen.askLine(kind === 'file' ? t`${text} (a path in the project)` : text, signal);
}

async function reject({ broker, screen }: Workspace, task: Task, signal: AbortSignal): Decision {
  const message = await screen.askLine(t`What should it do instead? (optional)`, signal);
  return message === null ? 'again' : broker.call('tasks.reject', { ...asSeen(task), message: message || undefined });
}

async function approvePlan(workspace: Workspace, task: Task, signal: AbortSignal): Decision {
  const { broker, screen } = workspace;
  if (!(await ensureTrust(workspace))) return 'again';
  const risky = (task.plan?.grant.highRisk ?? []).map((value) => ({ value, label: describePermit(value) }));
  const title = t`Tick the high-risk actions to allow now. The others will ask.`;
  const allow = risky.length > 0 ? await screen.ask(new Menu(title, risky, true), signal) : [];
  if (!allow) return 'again';
  const uncommitted = task.waitingFor?.kind === 'plan' ? task.waitingFor.uncommitted : 0;
  if (uncommitted === 0 || task.base === 'head') return broker.call('tasks.approve', { ...asSeen(task), allow });
  const base = await screen.choose(
    t`You have ${count(uncommitted, 'uncommitted file')}. Where should the task start?`,
    [
      { value: 'current', label: t`From my files as they are` },
      { value: 'head', label: t`From the last commit` },
    ],
    signal,
  );
  return base ? broker.call('tasks.approve', { ...asSeen(task), allow, base }) : 'again';
}

async function decidePlan(workspace: Workspace, task: Task, signal: AbortSignal): Decision {
  const { broker, screen } = workspace;
  const steps = (task.plan?.content.steps ?? []).map(({ title }, index) => ({ value: index + 1, label: title }));
  const choice = await screen.choose(
    t`Approve this plan?`,
    [
      task.actions.includes('approve') && { value: 'approve', label: t`Yes, go ahead`, approves: true },
      { value: 'reject', label: t`No, plan again…` },
      steps.length > 1 && { value: 'narrow', label: t`Leave out steps…` },
    ],
    signal,
  );
  if (choice === 'approve') return approvePlan(workspace, task, signal);
  if (choice === 'reject') return reject(workspace, task, signal);
  if (choice === null) return null;
  const drop = await screen.ask(new Menu(t`Tick the steps to leave out`, steps, true), signal);
  return drop?.length ? editPlan(broker, task, { drop }) : 'again';
}

async function decideCall(workspace: Workspace, task: Task, request: ToolRequest, signal: AbortSignal): Decision {
  const hasScopes = rulesFor(request).length > 0;
  const scope = await workspace.screen.choose(
    t`Allow it?`,
    [
      { value: 'once', label: hasScopes ? t`Yes, once` : t`Yes`, approves: true },
      hasScopes && { value: 'task', label: t`Yes, for this task`, approves: true },
      hasScopes && {
        value: 'project',
        label: t`Yes, always`,
        hint: t`saves a rule for every task of the project`,
        approves: true,
      },
      { value: 'reject', label: t`No…` },
    ],
    signal,
  );
  if (scope === 'reject') return reject(workspace, task, signal);
  return scope && workspace.broker.call('tasks.approve', { ...asSeen(task), scope });
}

export async function showDiff({ broker, screen }: Workspace, task: Task, signal?: AbortSignal): Decision {
  const view = new DiffView(
    task,
    (change) => readHunks(broker, task.id, change),
    () => screen.tui.requestRender(),
  );
  const excluded = await screen.ask(view, signal);
  if (!excluded || JSON.stringify(excluded) === JSON.stringify(task.excluded)) return 'again';
  return broker.call('tasks.choose', { taskId: task.id, excluded });
}

export async function rollBack({ broker, screen }: Workspace, task: Task, signal?: AbortSignal): Decision {
  const writes = task.applied !== null || task.inPlace;
  const isSure = await screen.choose(
    writes ? t`Take this change out of your files?` : t`Discard this task and its unapplied change?`,
    [
      { value: false, label: t`No, keep it` },
      { value: true, label: writes ? t`Yes, roll it back` : t`Yes, discard it` },
    ],
    signal,
  );
  return isSure ? broker.call('tasks.rollback', asSeen(task)) : 'again';
}

async function decidePatch(workspace: Workspace, task: Task, signal: AbortSignal): Decision {
  const { broker, screen } = workspace;
  const { id: taskId, excluded, verdict } = task;
  const can = (action: TaskAction): boolean => task.actions.includes(action);
  const isHeld = holdsAtGate(task);
  const isPartial = excluded.files.length + excluded.hunks.length > 0;
  const applying = task.inPlace ? t`Keep it in my files` : isPartial ? t`Apply what is ticked` : t`Apply it`;
  const doubt = { passed: '', failed: t`the checks fail`, notRun: t`not checked as it is`, unchecked: '' }[verdict];
  const choice = await screen.choose(
    t`The change is ready. What now?`,
    [
      task.changes.length > 0 && { value: 'diff', label: t`Read the diff and pick hunks` },
      can('apply') && { value: 'apply', label: applying, hint: isHeld ? t`overrides the quality gate` : doubt },
      can('recheck') && verdict !== 'passed' && { value: 'recheck', label: t`Run the checks again` },
      can('send') && { value: 'revise', label: t`Ask for something different…` },
      can('update') && { value: 'update', label: t`Redo it on my present files`, hint: t`settles a conflict` },
      can('rollback') && { value: 'discard', label: t`Discard it…` },
    ],
    signal,
  );
  switch (choice) {
    case 'diff':
      return showDiff(workspace, task, signal);
    case 'apply':
      return broker.call('tasks.apply', asSeen(isHeld ? await broker.call('checks.overrideGate', asSeen(task)) : task));
    case 'recheck':
    case 'update':
      return broker.call(`tasks.${choice}`, { taskId });
    case 'revise': {
      const text = await screen.askLine(t`What should change?`, signal);
      return text ? broker.call('tasks.send', { taskId, text }) : 'again';
    }
    case 'discard':
      return rollBack(workspace, task, signal);
    case null:
      return null;
  }
}

async function decideLimit({ broker, screen }: Workspace, task: Task, signal: AbortSignal): Decision {
  const goesOn = await screen.choose(
    t`Go on?`,
    [
      { value: true, label: t`Yes, go on` },
      { value: false, label: t`No, leave it paused` },
    ],
    signal,
  );
  return goesOn ? broker.call('tasks.resume', { taskId: task.id }) : null;
}

function askOnce(workspace: Workspace, task: Task, signal: AbortSignal): Decision {
  const { waitingFor } = task;
  switch (waitingFor?.kind) {
    case 'answers':
      return answerQuestions(workspace.broker, task, waitingFor.questions, {
        ask: (question) => askQuestion(workspace.screen, question, signal),
        explain: (error) => workspace.screen.transcript.fail(error),
      });
    case 'plan':
      return decidePlan(workspace, task, signal);
    case 'tool':
      return decideCall(workspace, task, waitingFor, signal);
    case 'patch':
      return decidePatch(workspace, task, signal);
    case 'limit':
      return decideLimit(workspace, task, signal);
    case undefined:
      return Promise.resolve(null);
  }
}

export async function decide(workspace: Workspace, task: Task, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const decided = await askOnce(workspace, task, signal).catch((error: unknown) => {
      // What is said under the standing would go when that is replaced.
      if (signal.aborted) throw error;
      workspace.screen.transcript.fail(error);
      return 'again' as const;
    });
    if (decided === null) return;
    if (decided !== 'again' && decided.sequence !== task.sequence) return workspace.follow(decided);
  }
}
