import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import * as vscode from 'vscode';
import type { Change, FileSides } from '@shared/domain/changes';
import type { Task } from '@shared/domain/task';
import type { Project, Projects } from './project';

export const SIDE_SCHEME = 'forgepilot-side';
export const TEXT_SCHEME = 'forgepilot-text';
/** The editor asks for every file of a change at once, and each answer takes a process. */
const MAX_PARALLEL_READS = 3;

/** All that is needed to read it again, since the editor reopens its tabs after a restart. */
interface SideAddress {
  folder: string;
  taskId: string;
  /** The editor keeps a document by its address, so a revised change needs another. */
  tree: string | null;
  path: string;
  side: 'before' | 'after';
}

type Sides = Pick<FileSides, 'before' | 'after' | 'notShown'>;

/** Read-only documents: the sides of a task's files, and the command line's own accounts. */
export class Documents implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private readonly reads = new Map<string, Promise<Sides>>();
  private readonly limit = pLimit(MAX_PARALLEL_READS);

  constructor(private readonly projects: Projects) {}

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    if (uri.scheme === TEXT_SCHEME)
      return this.texts.get(uri.query) ?? vscode.l10n.t('Run "ForgePilot: Continue a Task" to see this again.');
    const { side, ...file } = JSON.parse(uri.query) as SideAddress;
    const sides = await this.read(file);
    if (sides.notShown === 'binary') return vscode.l10n.t('This file is binary.');
    if (sides.notShown === 'tooLarge') return vscode.l10n.t('This file is too large to show.');
    return sides[side] ?? '';
  }

  /** Shows the text until the function that it returns is called. */
  async showText(name: string, text: string): Promise<() => Promise<void>> {
    const query = randomUUID();
    this.texts.set(query, text);
    // The manifest wraps this language's lines, so that no end of a command is approved unseen.
    const uri = vscode.Uri.from({ scheme: TEXT_SCHEME, path: `/${name}.forgepilot`, query });
    await vscode.window.showTextDocument(uri, { preview: false });
    return async () => {
      const tabs = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
      await vscode.window.tabGroups.close(
        tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.query === query),
      );
      this.texts.delete(query);
    };
  }

  async showDiff({ folder }: Project, { id: taskId, tree, title, changes }: Task): Promise<void> {
    const uriOf = ({ path, from = path }: Change, side: SideAddress['side']): vscode.Uri => {
      const query = JSON.stringify({ folder: folder.uri.toString(), taskId, tree, path, side } satisfies SideAddress);
      return vscode.Uri.from({ scheme: SIDE_SCHEME, path: `/${side === 'before' ? from : path}`, query });
    };
    const [only] = changes;
    if (only && changes.length === 1) {
      const sides = [uriOf(only, 'before'), uriOf(only, 'after')];
      return vscode.commands.executeCommand('vscode.diff', ...sides, `${only.path} (${title})`);
    }
    const rows = changes.map((change) => [
      uriOf(change, 'after'),
      change.operation === 'create' ? undefined : uriOf(change, 'before'),
      change.operation === 'delete' ? undefined : uriOf(change, 'after'),
    ]);
    await vscode.commands.executeCommand('vscode.changes', title, rows);
  }

  /** A file's two sides are asked for together, and share one command. */
  private read(file: Omit<SideAddress, 'side'>): Promise<Sides> {
    const key = JSON.stringify(file);
    const read =
      this.reads.get(key) ??
      this.limit(async () => {
        const { commandLine } = await this.projects.holding(vscode.Uri.parse(file.folder));
        return commandLine.json<Sides>({ command: 'sides', operands: [file.taskId, file.path] });
      }).finally(() => this.reads.delete(key));
    this.reads.set(key, read);
    return read;
  }
}
