import { locale } from '../../locales';
import { ownTask } from '../../ui/own-task';

export type Monaco = typeof import('./monaco');

/** Monaco's layers, lowest first. Run in one piece, its code would hold the page up for a noticeable time. */
const layers = [
  () => import('monaco-editor/base/browser/dom'),
  () => import('monaco-editor/editor/common/model/textModel'),
  () => import('monaco-editor/editor/browser/view'),
  () => import('monaco-editor/editor/browser/widget/codeEditor/codeEditorWidget'),
  () => import('monaco-editor/platform/list/browser/listService'),
  () => import('monaco-editor/editor/standalone/browser/standaloneServices'),
  () => import('monaco-editor/editor'),
];

let loading: Promise<Monaco> | undefined;

export function loadMonaco(): Promise<Monaco> {
  return (loading ??= loadInLayers().catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
}

async function loadInLayers(): Promise<Monaco> {
  // Monaco reads its translations once, as it loads, and measures the font once, as it first draws.
  if (locale.value === 'zh-CN') await import('monaco-editor/nls/lang/zh-cn');
  for (const load of layers) await load();
  const [monaco] = await Promise.all([import('./monaco'), document.fonts.load('12px "JetBrains Mono Variable"')]);
  // The first theme starts all of Monaco's services.
  await ownTask();
  monaco.defineThemes();
  // The first editor and the first text cost several times as much as later ones, so each is paid for alone.
  await ownTask();
  monaco.measureFont();
  await ownTask();
  const text = monaco.createModel('', 'f(a)');
  await ownTask();
  const first = monaco.editor.create(document.createElement('div'), { ...monaco.editorOptions, model: null });
  await ownTask();
  first.setModel(text);
  await ownTask();
  first.dispose();
  text.dispose();
  await ownTask();
  return monaco;
}
