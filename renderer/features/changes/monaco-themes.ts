import { editor } from 'monaco-editor/editor';

// Monaco takes no CSS variables, so the first four colours of each repeat the theme's.
const palettes = {
  light: {
    base: 'vs',
    surface: '#ffffff',
    sunken: '#f6f6f8',
    text: '#1c1d22',
    muted: '#5d606c',
    added: '#1f9d55',
    removed: '#e5484d',
    syntax: { keyword: '#7238c2', string: '#11693c', number: '#9a4a00', type: '#135fa8' },
  },
  dark: {
    base: 'vs-dark',
    surface: '#16171b',
    sunken: '#1d1e24',
    text: '#e7e8ec',
    muted: '#9fa2ae',
    added: '#3fb970',
    removed: '#f2555a',
    syntax: { keyword: '#c3a3ff', string: '#8fd6a6', number: '#f0b27a', type: '#84bdf7' },
  },
} as const;

export function defineThemes(): void {
  for (const [name, { base, surface, sunken, text, muted, added, removed, syntax }] of Object.entries(palettes)) {
    const { keyword, string, number, type } = syntax;
    const tokenColours = {
      ...syntax,
      '': text,
      comment: muted,
      tag: keyword,
      regexp: string,
      constant: number,
      'attribute.name': type,
      'attribute.value': string,
    };
    editor.defineTheme(name, {
      base,
      inherit: false,
      rules: Object.entries(tokenColours).map(([token, foreground]) => ({ token, foreground })),
      colors: {
        'editor.foreground': text,
        // Brackets in colours of their own would compete with the colours of the change.
        ...Object.fromEntries([1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, text])),
        'editor.background': surface,
        'editorLineNumber.foreground': muted,
        'editorLineNumber.activeForeground': muted,
        'editorLineNumber.dimmedForeground': muted,
        'diffEditor.insertedLineBackground': `${added}1c`,
        'diffEditor.insertedTextBackground': `${added}22`,
        'diffEditor.removedLineBackground': `${removed}1c`,
        'diffEditor.removedTextBackground': `${removed}26`,
        'diffEditor.unchangedRegionBackground': sunken,
        'diffEditor.unchangedRegionForeground': muted,
        'diffEditor.unchangedRegionShadow': '#00000000',
        'diffEditor.unchangedCodeBackground': '#00000000',
        'diffEditor.diagonalFill': `${muted}22`,
        'editor.lineHighlightBackground': `${muted}12`,
        'editor.lineHighlightBorder': '#00000000',
        'editorIndentGuide.background1': `${muted}28`,
        'editorWidget.background': sunken,
        'menu.background': sunken,
        'menu.border': `${muted}44`,
        'editorWidget.border': `${muted}44`,
        'input.background': surface,
        'gutter.added': added,
        'gutter.modified': type,
        'gutter.removed': removed,
        'editor.wordHighlightBackground': `${muted}26`,
        'scrollbarSlider.background': `${muted}38`,
        'scrollbarSlider.hoverBackground': `${muted}66`,
        'scrollbarSlider.activeBackground': `${muted}88`,
        'scrollbar.shadow': '#00000000',
      },
    });
  }
}
