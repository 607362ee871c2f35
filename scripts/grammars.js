// The build copies the grammars in use, because their packages are many times larger than these files.
import { copyFileSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const fromVsCode = ['c-sharp', 'cpp', 'go', 'java', 'javascript', 'python', 'rust', 'tsx', 'typescript'];
const grammars = [
  ...fromVsCode.map((name) => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`),
  '@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm',
];

/** @param {string} folder */
export function copyGrammars(folder) {
  const require = createRequire(import.meta.url);
  mkdirSync(folder, { recursive: true });
  for (const grammar of grammars) copyFileSync(require.resolve(grammar), path.join(folder, path.basename(grammar)));
}
