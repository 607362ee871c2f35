// Loaded with the first diff. It holds the editor and the syntax colouring, and none of the language services.
import { editor, languages } from 'monaco-editor/editor';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/diffEditor/register';
import 'monaco-editor/languages/definitions/register.all';

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

// Monaco takes no CSS variables, so these repeat --surface, --sunken and --text-muted of the theme.
const palettes = {
  light: { base: 'vs', surface: '#ffffff', sunken: '#f6f6f8', muted: '#5d606c', added: '#1f9d55', removed: '#e5484d' },
  dark: {
    base: 'vs-dark',
    surface: '#16171b',
    sunken: '#1d1e24',
    muted: '#9fa2ae',
    added: '#3fb970',
    removed: '#f2555a',
  },
} as const;

for (const [name, { base, surface, sunken, muted, added, removed }] of Object.entries(palettes)) {
  editor.defineTheme(name, {
    base,
    inherit: true,
    rules: [],
    colors: {
      'editor.background': surface,
      'editorLineNumber.foreground': `${muted}cc`,
      'editorLineNumber.activeForeground': muted,
      'diffEditor.insertedLineBackground': `${added}1c`,
      'diffEditor.insertedTextBackground': `${added}22`,
      'diffEditor.removedLineBackground': `${removed}1c`,
      'diffEditor.removedTextBackground': `${removed}26`,
      'diffEditor.unchangedRegionBackground': sunken,
      'diffEditor.unchangedRegionForeground': muted,
      'diffEditor.unchangedRegionShadow': '#00000000',
      'diffEditor.diagonalFill': `${muted}22`,
      'scrollbar.shadow': '#00000000',
    },
  });
}

/** Monaco colours these only through language services, or not at all; a near relative does well enough. */
const relatives = new Map([
  ['.json', 'javascript'],
  ['.jsonc', 'javascript'],
  ['.vue', 'html'],
  ['.toml', 'ini'],
]);

export function languageOf(path: string): string {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const extension = name.slice(name.lastIndexOf('.')).toLowerCase();
  const known = languages
    .getLanguages()
    .find(({ extensions, filenames }) => filenames?.includes(name) || extensions?.includes(extension));
  return known?.id ?? relatives.get(extension) ?? 'plaintext';
}

export { editor };
