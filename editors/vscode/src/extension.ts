import * as vscode from 'vscode';
import { Documents, SIDE_SCHEME, TEXT_SCHEME } from './documents';
import { Findings, type Placed } from './findings';
import { showError } from './notices';
import { Projects } from './project';
import { Reviews } from './reviews';
import { Tasks } from './tasks';
import { describeError } from './words';

function activeEditor(): vscode.TextEditor {
  if (!vscode.window.activeTextEditor) throw new Error(vscode.l10n.t('Open a file of the workspace first.'));
  return vscode.window.activeTextEditor;
}

export function activate({ subscriptions }: vscode.ExtensionContext): void {
  const output = vscode.window.createOutputChannel('ForgePilot', { log: true });
  const projects = new Projects(output);
  const documents = new Documents(projects);
  const tasks = new Tasks(projects, documents);
  const findings = new Findings();
  const reviews = new Reviews(projects, tasks, findings);

  function command<Args extends unknown[]>(name: string, run: (...args: Args) => unknown): vscode.Disposable {
    return vscode.commands.registerCommand(`forgepilot.${name}`, (...args: Args) => {
      // Not returned: the editor would hold its menu or palette for as long as the task takes.
      (async () => run(...args))().catch((error: unknown) => {
        output.error(describeError(error));
        showError(error);
      });
    });
  }

  subscriptions.push(
    reviews,
    tasks,
    findings,
    projects,
    output,
    command('runOnSelection', () => tasks.runOn(activeEditor().document.uri, activeEditor().selection)),
    command('continueTask', () => tasks.continueOne()),
    command('openTask', () => tasks.openOne()),
    command('reviewChanges', async () => {
      const project = await projects.current();
      if (project) await reviews.review(project);
    }),
    command('reviewFile', async () => {
      const { uri } = activeEditor().document;
      await reviews.review(await projects.holding(uri), uri);
    }),
    command('clearFindings', () => findings.clear()),
    command('showOutput', () => output.show()),
    // These are behind the status bar and the quick fixes, and are not in the palette.
    command('continueWaiting', () => tasks.continueWaiting()),
    command('runOn', (uri: vscode.Uri, range: vscode.Range, request: string) => tasks.runOn(uri, range, request)),
    command('applyFix', (placed: Placed) => findings.applyFix(placed)),
    command('dismiss', (placed: Placed) => findings.dismiss(placed)),
    ...[SIDE_SCHEME, TEXT_SCHEME].map((name) => vscode.workspace.registerTextDocumentContentProvider(name, documents)),
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, findings, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    vscode.workspace.onDidOpenTextDocument((document) => findings.follow(document)),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) =>
      findings.follow(document, contentChanges),
    ),
    vscode.workspace.onWillSaveTextDocument((event) => reviews.willSave(event)),
    vscode.workspace.onDidSaveTextDocument((document) => reviews.didSave(document)),
  );
}
