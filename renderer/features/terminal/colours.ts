import type { ISearchOptions } from '@xterm/addon-search';
import type { ITheme } from '@xterm/xterm';

// xterm.js works out contrasts itself, so it takes plain colours and not the theme's variables.
const light: ITheme = {
  selectionBackground: '#4f5bd540',
  selectionInactiveBackground: '#4f5bd52e',
  black: '#1c1d22',
  red: '#bd2a32',
  green: '#17723f',
  yellow: '#8d5700',
  blue: '#2f55c9',
  magenta: '#93329e',
  cyan: '#0c6d7c',
  white: '#cfd0d8',
  brightBlack: '#5d606c',
  brightRed: '#d1343c',
  brightGreen: '#1b8048',
  brightYellow: '#9c6200',
  brightBlue: '#4450c8',
  brightMagenta: '#a63db2',
  brightCyan: '#0e7a8b',
  brightWhite: '#ffffff',
};

const dark: ITheme = {
  selectionBackground: '#9aa3ff4d',
  selectionInactiveBackground: '#9aa3ff38',
  black: '#292b32',
  red: '#ff8a8c',
  green: '#5fcf8e',
  yellow: '#e9b455',
  blue: '#82aaff',
  magenta: '#d99af0',
  cyan: '#5ccbdb',
  white: '#cfd0d8',
  brightBlack: '#8b8e9b',
  brightRed: '#ffa8a9',
  brightGreen: '#88e3ae',
  brightYellow: '#f5cf86',
  brightBlue: '#a9c3ff',
  brightMagenta: '#e8bbf8',
  brightCyan: '#8de0ec',
  brightWhite: '#ffffff',
};

/** Text and background are those that the theme gives `host`. */
export function themeOf(host: HTMLElement, isDark: boolean): ITheme {
  const { color, backgroundColor } = getComputedStyle(host);
  const base = { foreground: color, background: backgroundColor, cursor: color, cursorAccent: backgroundColor };
  return { ...base, ...(isDark ? dark : light) };
}

export function matchColours(isDark: boolean): ISearchOptions['decorations'] {
  const [match, active] = isDark ? ['#54431c', '#8d5700'] : ['#fcebb6', '#f7c65c'];
  return {
    matchBackground: match,
    matchOverviewRuler: match,
    activeMatchBackground: active,
    activeMatchBorder: (isDark ? dark : light).brightBlue,
    activeMatchColorOverviewRuler: active,
  };
}
