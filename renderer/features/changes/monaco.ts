// Loaded with the first file or diff. It holds the editor and the syntax colouring, and none of the language services.
// A feature cannot be added later, because Monaco sets its services up once.
import { editor, languages } from 'monaco-editor/editor';
import { FontMeasurements } from 'monaco-editor/editor/browser/config/fontMeasurements';
import { createBareFontInfoFromRawSettings } from 'monaco-editor/editor/common/config/fontInfoFromSettings';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import 'monaco-editor/features/bracketMatching/register';
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/comment/register';
import 'monaco-editor/features/contextmenu/register';
import 'monaco-editor/features/cursorUndo/register';
import 'monaco-editor/features/diffEditor/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/folding/register';
import 'monaco-editor/features/gotoLine/register';
import 'monaco-editor/features/linesOperations/register';
import 'monaco-editor/features/multicursor/register';
import 'monaco-editor/features/readOnlyMessage/register';
import 'monaco-editor/features/toggleTabFocusMode/register';
import 'monaco-editor/features/wordHighlighter/register';
import 'monaco-editor/features/wordOperations/register';
import 'monaco-editor/languages/definitions/register.all';

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

/** Monaco colours these only through language services, or not at all; a near relative does well enough. */
const relatives = new Map([
  ['.json', 'javascript'],
  ['.jsonc', 'javascript'],
  ['.vue', 'html'],
  ['.toml', 'ini'],
]);

function languageOf(path: string): string {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const extension = name.slice(name.lastIndexOf('.')).toLowerCase();
  const known = languages
    .getLanguages()
    .find(({ extensions, filenames }) => filenames?.includes(name) || extensions?.includes(extension));
  return known?.id ?? relatives.get(extension) ?? 'plaintext';
}

export function createModel(path: string, text: string): editor.ITextModel {
  return editor.createModel(text, languageOf(path));
}

/** One more than the digits, so that two columns of line numbers never touch. */
export function gutterFor(...models: editor.ITextModel[]): editor.IEditorOptions {
  return { lineNumbersMinChars: String(Math.max(99, ...models.map((model) => model.getLineCount()))).length + 1 };
}

export function showLine(viewer: editor.IEditor, line: number): void {
  viewer.setSelection({ startLineNumber: line, startColumn: 1, endLineNumber: line + 1, endColumn: 1 });
  viewer.revealLineInCenter(line);
}

export const viewerOptions: editor.IEditorOptions = {
  readOnly: true,
  domReadOnly: true,
  // A read-only text area wakes no input method, which would swallow the review's keys.
  editContext: false,
  automaticLayout: true,
  overviewRulerLanes: 0,
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  renderLineHighlight: 'none',
  scrollBeyondLastLine: false,
  wordWrap: 'on',
  glyphMargin: false,
  folding: false,
  contextmenu: false,
  occurrencesHighlight: 'off',
  selectionHighlight: false,
  minimap: { enabled: false },
  guides: { indentation: false },
  lineDecorationsWidth: 18,
  matchBrackets: 'never',
  scrollbar: { verticalScrollbarSize: 8, horizontalScrollbarSize: 8 },
  fontFamily: getComputedStyle(document.documentElement).getPropertyValue('--font-code'),
  fontSize: 12,
  lineHeight: 19,
};

export const editorOptions: editor.IStandaloneEditorConstructionOptions = {
  ...viewerOptions,
  folding: true,
  contextmenu: true,
  occurrencesHighlight: 'singleFile',
  selectionHighlight: true,
  matchBrackets: 'near',
  renderLineHighlight: 'line',
  guides: { indentation: true },
  overviewRulerLanes: 2,
  lineDecorationsWidth: 12,
  lineNumbersMinChars: 4,
  scrollBeyondLastLine: true,
  padding: { top: 6 },
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 8 },
  // The menu then takes the window's font.
  useShadowDOM: false,
};

/** The first editor would do this itself, and spend a third of its time on it. */
export function measureFont(): void {
  FontMeasurements.readFontInfo(window, createBareFontInfoFromRawSettings(editorOptions, window.devicePixelRatio));
}

export { defineThemes } from './monaco-themes';
export { editor };
