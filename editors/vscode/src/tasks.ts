import * as vscode from 'vscode';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { hasCode } from '@shared/errors';
import type { Call } from './core/command-line';
import { requestAbout } from './core/places';
import { plain } from './core/plain-text';
import { decide, offerUpdate, rollback, type Situation } from './decisions';
import type { Documents } from './documents';
import { offer, showError } from './notices';
import type { Project, Projects } from './project';
import { askText } from './questions';
import { ensureTrust } from './trust';
import { describeStatus, translate } from './words';

/** Older ones are found in the window, or with `forgepilot tasks`. */
const MAX_LISTED_TASKS = 100;
const writingCommands = ['apply', 'rollback', 'update'];

const needsPerson = ({ waitingFor, actions }: Task): boolean => waitingFor !== null || actions.includes('resume');

/** Takes tasks from a request to their end, asking the user on the way. */
export class Tasks implements vscode.Disposable {
  /** A notification slides away by itself, so this is the lasting way back to a task that waits. */
  private readonly reminder = vscode.window.createStatusBarItem('waiting', vscode.StatusBarAlignment.Left);
  private readonly waiting = new Map<string, { project: Project; task: Task }>();

  constructor(
    private readonly projects: Projects,
    private readonly documents: Documents,
  ) {
    this.reminder.name = 'ForgePilot';
    this.reminder.command = 'forgepilot.continueWaiting';
  }

  async runOn(uri: vscode.Uri, span: vscode.Range, suggestion?: string): Promise<void> {
    const project = await this.projects.holding(uri);
    const file = project.pathOf(uri);
    const prompt = span.isEmpty
      ? vscode.l10n.t('What should be done with {0}?', file)
      : vscode.l10n.t('What should be done with the selection in {0}?', file);
    const request = await askText(prompt, { value: suggestion });
    if (request === undefined) return;
    const goal = requestAbout(request, file, span);
    if (!goal) throw new Error(vscode.l10n.t('Quotes or backticks keep this request from naming {0}.', file));
    await project.saveFiles();
    const mayEdit = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'ForgePilot' },
      () => ensureTrust(project, this.documents),
    );
    if (mayEdit) await this.carry(project, await project.drive({ command: 'run', operands: [goal] }, request));
  }

  async continueOne(): Promise<void> {
    const project = await this.projects.current();
    const task = project && (await this.pick(project, needsPerson, vscode.l10n.t('No task waits for you here.')));
    if (task) await this.carry(project, task);
  }

  async continueWaiting(): Promise<void> {
    const [longest] = this.waiting.values();
    if (!longest) return;
    // To the back, so that each click brings up another.
    this.remind(null, longest.task);
    await this.carry(await this.projects.open(longest.project.folder), longest.task);
  }

  async openOne(): Promise<void> {
    const project = await this.projects.current();
    const hasChange = ({ changes, mode }: Task): boolean => changes.length > 0 && mode !== 'review';
    const task = project && (await this.pick(project, hasChange, vscode.l10n.t('No task has changed anything here.')));
    if (task?.waitingFor?.kind === 'patch' && project) await this.carry(project, task);
    else if (task && project) await this.documents.showDiff(project, task);
  }

  /** Returns the task once it has ended, or the user leaves it. */
  async carry(project: Project, first: Task): Promise<Task> {
    let task = first;
    let decided: Call | undefined;
    while (decided || needsPerson(task)) {
      if (!decided) {
        const show = { command: 'show', options: ['--waiting'], operands: [task.id] };
        const shown = (task = await project.commandLine.json<Situation['task']>(show));
        if (!needsPerson(shown)) break;
        this.remind(shown.waitingFor && project, shown);
        decided = await decide({ project, documents: this.documents, task: shown });
        if (!decided) return task;
      }
      const call = decided;
      decided = undefined;
      try {
        this.remind(null, task);
        if (writingCommands.includes(call.command)) await project.saveFiles();
        task = await this.perform(project, task, call);
      } catch (error) {
        if (!hasCode(error, 'PATCH_CONFLICT') || call.command !== 'apply') {
          showError(error);
          continue;
        }
        this.remind(project, task);
        decided = await offerUpdate(task, translate((error as Error).message));
        if (!decided) return task;
      }
    }
    this.remind(null, task);
    this.conclude(project, task).catch(showError);
    return task;
  }

  dispose(): void {
    this.reminder.dispose();
  }

  /** An apply or a rollback is all or nothing, so it has no Cancel. */
  private async perform(project: Project, { title }: Task, call: Call): Promise<Task> {
    if (call.command !== 'apply' && call.command !== 'rollback') return project.drive(call, title);
    const options = { location: vscode.ProgressLocation.Notification, title: plain(title) };
    return vscode.window.withProgress(options, () => project.commandLine.json<Task>(call));
  }

  private async conclude(project: Project, task: Task): Promise<void> {
    if (task.mode === 'review' && task.status === 'completed') return;
    if (task.status !== 'completed' || !task.applied) {
      const account = (task.status === 'completed' && task.summary) || describeStatus(task.status);
      const elsewhere = isRunning(task.status) ? ` ${vscode.l10n.t('It was continued elsewhere.')}` : '';
      return offer(`${task.title}: ${account}${elsewhere}`);
    }
    const undo = async (): Promise<void> => {
      await project.saveFiles();
      await this.conclude(project, await this.perform(project, task, rollback(task)));
    };
    const message = vscode.l10n.t('"{0}" is applied. Nothing is staged or committed.', task.title);
    return offer(message, [[vscode.l10n.t('Roll Back'), undo]]);
  }

  private async pick(project: Project, isOffered: (task: Task) => boolean, none: string): Promise<Task | undefined> {
    const { tasks } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'ForgePilot' },
      () => project.commandLine.json<{ tasks: Task[] }>({ command: 'tasks' }),
    );
    const items = tasks
      .filter(isOffered)
      .slice(0, MAX_LISTED_TASKS)
      .map((task) => ({
        task,
        label: plain(task.title),
        description: `${describeStatus(task.status)} · ${task.id.slice(0, 8)}`,
        detail: plain(task.changes.map(({ path }) => path).join(', ')),
      }));
    if (items.length === 0) return void offer(none);
    const placeHolder = vscode.l10n.t('Choose a task');
    return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true, matchOnDetail: true }))
      ?.task;
  }

  /** Without a project, the task no longer waits. */
  private remind(project: Project | null, task: Task): void {
    if (project) this.waiting.set(task.id, { project, task });
    else this.waiting.delete(task.id);
    this.reminder.text = `$(bell-dot) ${vscode.l10n.t('ForgePilot: {0} waiting', this.waiting.size)}`;
    if (this.waiting.size > 0) this.reminder.show();
    else this.reminder.hide();
  }
}
