// The build copies the grammars in use, because their packages are many times larger than these files.
import { copyFileSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const fromVsCode = ['c-sharp', 'cpp', 'go', 'java', 'javascript', 'python', 'rust', 'tsx', 'typescript'];
const grammars = [
  ...fromVsCode.map((name) => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`),
  '@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm',
];
const licences = {
  'LICENSE.vscode': '@vscode/tree-sitter-wasm/LICENSE',
  'LICENSE.kotlin': '@tree-sitter-grammars/tree-sitter-kotlin/LICENSE',
};

/** @param {string} folder */
export function copyGrammars(folder) {
  const require = createRequire(import.meta.url);
  const files = { ...Object.fromEntries(grammars.map((file) => [path.basename(file), file])), ...licences };
  mkdirSync(folder, { recursive: true });
  for (const [name, specifier] of Object.entries(files))
    copyFileSync(require.resolve(specifier), path.join(folder, name));
}
