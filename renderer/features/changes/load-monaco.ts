import { locale } from '../../locales';

export type Monaco = typeof import('./monaco');

export async function loadMonaco(): Promise<Monaco> {
  // Monaco reads its translations once, as it loads, and measures the font once, as it first draws.
  if (locale.value === 'zh-CN') await import('monaco-editor/nls/lang/zh-cn');
  const [monaco] = await Promise.all([import('./monaco'), document.fonts.load('12px "JetBrains Mono Variable"')]);
  return monaco;
}
