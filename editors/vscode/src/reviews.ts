import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { ForgeError } from '@shared/errors';
import type { Findings } from './findings';
import { offer, showError } from './notices';
import { folderOf, type Project, type Projects, savedByUs } from './project';
import type { Tasks } from './tasks';
import { describeError } from './words';

/** Lets "Save All" end, so that it costs one review. */
const SAVE_DELAY_MS = 1000;

export class Reviews implements vscode.Disposable {
  /** By folder. A save makes the review under way out of date. */
  private readonly onSave = new Map<string, AbortController>();
  private readonly savedByHand = new WeakSet<vscode.TextDocument>();
  private lastProblem = '';

  constructor(
    private readonly projects: Projects,
    private readonly tasks: Tasks,
    private readonly findings: Findings,
  ) {}

  /** Of the uncommitted work, or of all of one file. */
  async review(project: Project, file?: vscode.Uri): Promise<void> {
    await project.saveFiles();
    const call = { command: 'review', options: file ? [`--path=${project.pathOf(file)}`] : [] };
    const first = await project.drive(call, vscode.l10n.t('ForgePilot review'));
    const { status, review } = await this.tasks.carry(project, first);
    if (status !== 'completed') return;
    this.findings.show(project.folder.uri.fsPath, review?.findings ?? [], file);
    if (!review) return void offer(vscode.l10n.t('There is nothing to review.'));
    const unseen = review.notShown?.length ? vscode.l10n.t('Not fully reviewed: {0}.', review.notShown.join(', ')) : '';
    void offer(`${vscode.l10n.t('Findings: {0}.', review.findings.length)} ${unseen} ${review.summary}`);
    if (review.findings.length > 0) await vscode.commands.executeCommand('workbench.panel.markers.view.focus');
  }

  willSave({ document, reason }: vscode.TextDocumentWillSaveEvent): void {
    if (reason === vscode.TextDocumentSaveReason.Manual && !savedByUs.has(document)) this.savedByHand.add(document);
    else this.savedByHand.delete(document);
  }

  didSave(document: vscode.TextDocument): void {
    const folder = folderOf(document.uri);
    if (!this.savedByHand.delete(document) || !folder) return;
    if (!vscode.workspace.getConfiguration('forgepilot', folder).get('reviewOnSave')) return;
    const outdated = new AbortController();
    this.onSave.get(folder.uri.fsPath)?.abort();
    this.onSave.set(folder.uri.fsPath, outdated);
    this.reviewQuietly(folder, outdated.signal).catch((error: unknown) => {
      // Once is enough for a model that is down.
      if (outdated.signal.aborted || describeError(error) === this.lastProblem) return;
      this.lastProblem = describeError(error);
      showError(error);
    });
  }

  dispose(): void {
    for (const outdated of this.onSave.values()) outdated.abort();
  }

  private async reviewQuietly(folder: vscode.WorkspaceFolder, cancelled: AbortSignal): Promise<void> {
    await sleep(SAVE_DELAY_MS, undefined, { signal: cancelled });
    const project = await this.projects.open(folder);
    const first = await project.drive({ command: 'review' }, 'ForgePilot', { quiet: true, cancelled });
    if (cancelled.aborted) return;
    if (first.error) throw ForgeError.from(first.error);
    this.lastProblem = '';
    const task = first.waitingFor ? await this.tasks.carry(project, first) : first;
    if (task.status === 'completed') this.findings.show(folder.uri.fsPath, task.review?.findings ?? []);
  }
}
