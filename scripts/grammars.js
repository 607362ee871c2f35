// The build copies the grammars in use, because their packages are many times larger than these files.
import { copyFileSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import grammars from '../workers/indexer/symbols/languages/grammars.json' with { type: 'json' };

/** @param {string} folder */
export function copyGrammars(folder) {
  const require = createRequire(import.meta.url);
  mkdirSync(folder, { recursive: true });
  for (const [name, file] of Object.entries(grammars))
    copyFileSync(require.resolve(file), path.join(folder, `tree-sitter-${name}.wasm`));
}
