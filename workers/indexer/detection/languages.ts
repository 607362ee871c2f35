import path from 'node:path';
import type { ProjectFacts } from '@shared/domain/project';

/** Programming languages only: prose and data would outnumber the code in many projects. */
const extensionsOf: Record<string, string> = {
  C: 'c h',
  'C#': 'cs',
  'C++': 'cc cpp cxx hh hpp hxx',
  CSS: 'css scss sass less',
  Dart: 'dart',
  Elixir: 'ex exs',
  Go: 'go',
  Groovy: 'groovy',
  Haskell: 'hs',
  HTML: 'html htm',
  Java: 'java',
  JavaScript: 'js jsx mjs cjs',
  Kotlin: 'kt kts',
  Lua: 'lua',
  'Objective-C': 'm mm',
  Perl: 'pl pm',
  PHP: 'php',
  PowerShell: 'ps1 psm1',
  Python: 'py pyi',
  R: 'r',
  Ruby: 'rb',
  Rust: 'rs',
  Scala: 'scala',
  Shell: 'sh bash zsh',
  SQL: 'sql',
  Svelte: 'svelte',
  Swift: 'swift',
  TypeScript: 'ts tsx mts cts',
  Vue: 'vue',
  Zig: 'zig',
};

const languageOf = new Map<string, string>(
  Object.entries(extensionsOf).flatMap(([name, list]) =>
    list.split(' ').map((ending) => [`.${ending}`, name] as const),
  ),
);

export function countLanguages(paths: string[]): ProjectFacts['languages'] {
  const counts = new Map<string, number>();
  for (const file of paths) {
    const name = languageOf.get(path.posix.extname(file).toLowerCase());
    if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts]
    .map(([name, files]) => ({ name, files }))
    .sort((a, b) => b.files - a.files || (a.name < b.name ? -1 : 1));
}
