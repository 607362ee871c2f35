import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { clipEnd } from '@shared/domain/clip';
import type { Finding, Severity } from '@shared/domain/review';
import { editsFor, filesOf } from './core/fixes';
import { fileIn, lineAfterEdit } from './core/places';
import { plain } from './core/plain-text';

/** Tells two findings on one line apart, and fits in the menu. */
const MAX_GIST_LENGTH = 50;

const { Error: error, Warning: warning, Information: information } = vscode.DiagnosticSeverity;
const severities: Record<Severity, vscode.DiagnosticSeverity> = {
  critical: error,
  high: error,
  medium: warning,
  low: information,
  info: information,
};

export interface Placed {
  folder: string;
  uri: vscode.Uri;
  /** From 0. It follows the user's edits. */
  line: number;
  finding: Finding;
}

function diagnosticOf({ uri, line, finding }: Placed): vscode.Diagnostic {
  const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
  const text = document?.lineAt(Math.min(line, document.lineCount - 1));
  const range = text
    ? text.range.with(text.range.start.with({ character: text.firstNonWhitespaceCharacterIndex }))
    : new vscode.Range(line, 0, line + 1, 0);
  const message = [finding.message, finding.trigger, finding.suggestion].filter(Boolean).join('\n');
  const diagnostic = new vscode.Diagnostic(range, message, severities[finding.severity]);
  return Object.assign(diagnostic, { source: 'ForgePilot', code: finding.category });
}

async function openIfThere(file: string): Promise<vscode.TextDocument | null> {
  return existsSync(file) ? vscode.workspace.openTextDocument(vscode.Uri.file(file)) : null;
}

/** The menu names only the finding, and a new file is written at once. */
async function mayChangeOthers({ folder, uri, finding }: Placed): Promise<boolean> {
  const others = filesOf(folder, finding.patch ?? '').filter((file) => file !== uri.fsPath);
  if (others.length === 0) return true;
  const names = others.map((file) => path.relative(folder, file)).join(', ');
  const question = plain(vscode.l10n.t('This fix changes other files: {0}. Apply it?', names));
  return (await vscode.window.showWarningMessage(question, { modal: true }, vscode.l10n.t('Apply'))) !== undefined;
}

/** A review's findings, as problems with quick fixes. */
export class Findings implements vscode.CodeActionProvider, vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('forgepilot');
  private placed: Placed[] = [];

  /** Replaces the findings of the folder, or only those of one file. */
  show(folder: string, findings: Finding[], only?: vscode.Uri): void {
    const isReplaced = (old: Placed): boolean => (only ? old.uri.fsPath === only.fsPath : old.folder === folder);
    const fresh = findings.flatMap((finding) => {
      const file = fileIn(folder, finding.path);
      return file ? { folder, uri: vscode.Uri.file(file), line: Math.max(0, finding.line - 1), finding } : [];
    });
    this.publish([...this.placed.filter((old) => !isReplaced(old)), ...fresh]);
  }

  clear(): void {
    this.publish([]);
  }

  dismiss(dismissed: Placed): void {
    this.publish(this.placed.filter((placed) => placed !== dismissed));
  }

  follow(document: vscode.TextDocument, changes: readonly vscode.TextDocumentContentChangeEvent[] = []): void {
    const affected = this.inDocument(document);
    for (const placed of affected)
      for (const { range, text } of changes) placed.line = lineAfterEdit(placed.line, range, text);
    if (affected.length > 0) this.collection.set(document.uri, affected.map(diagnosticOf));
  }

  provideCodeActions(document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
    return this.inDocument(document).flatMap((placed) => {
      const diagnostic = diagnosticOf(placed);
      if (diagnostic.range.start.line < range.start.line || diagnostic.range.start.line > range.end.line) return [];
      const action = (title: string, command: string, ...args: unknown[]): vscode.CodeAction =>
        Object.assign(new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix), {
          diagnostics: [diagnostic],
          command: { title, command, arguments: args },
        });
      const { message, patch } = placed.finding;
      const gist = plain(clipEnd(message, MAX_GIST_LENGTH));
      const request = message.replace(/\s+/g, ' ');
      return [
        ...(patch ? [action(vscode.l10n.t('Apply the suggested fix: {0}', gist), 'forgepilot.applyFix', placed)] : []),
        action(
          vscode.l10n.t('Fix with a task: {0}', gist),
          'forgepilot.runOn',
          document.uri,
          diagnostic.range,
          request,
        ),
        action(vscode.l10n.t('Dismiss: {0}', gist), 'forgepilot.dismiss', placed),
      ];
    });
  }

  /** Edits the buffers, so that Undo takes it back. */
  async applyFix(placed: Placed): Promise<void> {
    if (!(await mayChangeOthers(placed))) return;
    const read = async (file: string): Promise<string | null> => (await openIfThere(file))?.getText() ?? null;
    const edits = await editsFor(placed.folder, placed.finding.patch ?? '', read);
    const edit = new vscode.WorkspaceEdit();
    for (const { file, isNew, start, end, text } of edits ?? []) {
      const uri = vscode.Uri.file(file);
      if (isNew) edit.createFile(uri, { contents: Buffer.from(text) });
      else {
        const document = await vscode.workspace.openTextDocument(uri);
        edit.replace(uri, new vscode.Range(document.positionAt(start), document.positionAt(end)), text);
      }
    }
    if (!edits || !(await vscode.workspace.applyEdit(edit)))
      throw new Error(vscode.l10n.t('The fix no longer fits the file, so nothing was changed. Review again.'));
    this.dismiss(placed);
  }

  dispose(): void {
    this.collection.dispose();
  }

  private inDocument({ uri }: vscode.TextDocument): Placed[] {
    return this.placed.filter((placed) => placed.uri.toString() === uri.toString());
  }

  private publish(placed: Placed[]): void {
    this.placed = placed;
    this.collection.clear();
    this.collection.set(placed.map((each) => [each.uri, [diagnosticOf(each)]]));
  }
}
