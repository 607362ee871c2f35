import path from 'node:path';
import * as vscode from 'vscode';
import type { Task } from '@shared/domain/task';
import { type Call, CommandLine } from './core/command-line';
import { plain } from './core/plain-text';
import { findProgram } from './core/program';
import { describeStatus } from './words';

export interface DriveOptions {
  /** Shows progress in the status bar alone. */
  quiet?: boolean;
  cancelled?: AbortSignal;
}

/** A folder of the workspace, and the command line for it. */
export class Project {
  constructor(
    readonly folder: vscode.WorkspaceFolder,
    readonly commandLine: CommandLine,
  ) {}

  /** As ForgePilot names files. */
  pathOf(uri: vscode.Uri): string {
    return path.relative(this.folder.uri.fsPath, uri.fsPath).split(path.sep).join('/');
  }

  /** Tasks read and write the disk, and not the editor's buffers. */
  async saveFiles(): Promise<void> {
    for (const document of vscode.workspace.textDocuments) {
      if (!document.isDirty || folderOf(document.uri)?.index !== this.folder.index) continue;
      savedByUs.add(document);
      const isSaved = await Promise.resolve(document.save()).finally(() => savedByUs.delete(document));
      if (!isSaved) throw new Error(vscode.l10n.t('{0} could not be saved.', this.pathOf(document.uri)));
    }
  }

  async drive(call: Call, title: string, { quiet, cancelled }: DriveOptions = {}): Promise<Task> {
    const location = quiet ? vscode.ProgressLocation.Window : vscode.ProgressLocation.Notification;
    return vscode.window.withProgress({ location, title: plain(title), cancellable: true }, (progress, token) => {
      const button = new AbortController();
      token.onCancellationRequested(() => button.abort());
      return this.commandLine.drive(call, AbortSignal.any([button.signal, cancelled ?? button.signal]), (event) => {
        if (event.type === 'status-changed') progress.report({ message: describeStatus(event.to) });
        else if (!quiet && ['tool-start', 'command-started'].includes(event.type))
          progress.report({ message: plain(event.gist) });
      });
    });
  }
}

/** These saves must not set off a review. */
export const savedByUs = new WeakSet<vscode.TextDocument>();

export function folderOf(uri: vscode.Uri | undefined): vscode.WorkspaceFolder | undefined {
  return uri?.scheme === 'file' ? vscode.workspace.getWorkspaceFolder(uri) : undefined;
}

export class Projects implements vscode.Disposable {
  private readonly closed = new AbortController();

  constructor(private readonly output: vscode.LogOutputChannel) {}

  async open(folder: vscode.WorkspaceFolder): Promise<Project> {
    // The manifest keeps the extension out of such a workspace, but a user's setting can override that.
    if (!vscode.workspace.isTrusted) throw new Error(vscode.l10n.t('ForgePilot needs a trusted workspace.'));
    const settings = vscode.workspace.getConfiguration('forgepilot', folder);
    const commandLine = new CommandLine({
      program: await findProgram(settings.inspect<string>('path')?.globalValue ?? '', process.env.PATH ?? ''),
      folder: folder.uri.fsPath,
      offline: Boolean(settings.inspect('offline')?.globalValue || settings.get('offline')),
      env: process.env,
      log: (line) => this.output.info(line),
      closed: this.closed.signal,
    });
    return new Project(folder, commandLine);
  }

  /** The active file's, or the only one, or else the one that the user picks. */
  async current(): Promise<Project | undefined> {
    const folders = vscode.workspace.workspaceFolders ?? [];
    if (folders.length === 0) throw new Error(vscode.l10n.t('Open a folder first.'));
    const folder =
      folderOf(vscode.window.activeTextEditor?.document.uri) ??
      (folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick());
    return folder && this.open(folder);
  }

  async holding(uri: vscode.Uri | undefined): Promise<Project> {
    const folder = folderOf(uri);
    if (!folder) throw new Error(vscode.l10n.t('Open a file of the workspace first.'));
    return this.open(folder);
  }

  dispose(): void {
    this.closed.abort();
  }
}
