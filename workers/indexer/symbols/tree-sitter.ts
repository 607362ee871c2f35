import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import type * as TreeSitter from 'web-tree-sitter';

const PAGES_PER_MB = 16;
const FIRST_MEMORY_MB = 32;
/** A parse that needs more fails. The largest text that is parsed needs about half. */
const MAX_MEMORY_MB = 128;
/** WebAssembly's memory never shrinks, so a runtime that has grown past this is replaced. */
const MAX_KEPT_BYTES = 64 * 1024 * 1024;
/** V8 takes 250 MB to optimise the lexer of a larger grammar, such as that of C++, and gains little by it. */
const MAX_OPTIMISED_GRAMMAR_BYTES = 3 * 1024 * 1024;

/** The parser has crashed, or has run out of time or memory. */
export class ParseFailure extends Error {}

interface Runtime {
  library: typeof TreeSitter;
  memory: { buffer: ArrayBuffer };
  parser: TreeSitter.Parser;
  languages: Map<string, TreeSitter.Language>;
}

declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => Runtime['memory'] };

let runtime: Runtime | undefined;

async function startRuntime(): Promise<Runtime> {
  // The library holds one runtime for good, so each start needs a copy of the library that nothing else refers to.
  const require = createRequire(import.meta.url);
  const library = require('web-tree-sitter') as typeof TreeSitter;
  Reflect.deleteProperty(require.cache, require.resolve('web-tree-sitter'));
  const memory = new WebAssembly.Memory({
    initial: FIRST_MEMORY_MB * PAGES_PER_MB,
    maximum: MAX_MEMORY_MB * PAGES_PER_MB,
  });
  await library.Parser.init({ wasmMemory: memory, printErr: () => {} });
  return { library, memory, parser: new library.Parser(), languages: new Map() };
}

function loadGrammar({ Language }: typeof TreeSitter, file: string): Promise<TreeSitter.Language> {
  const code = readFileSync(file);
  // No function has this number. V8 has no such setting for one module, so it holds for the process from now on.
  if (code.length > MAX_OPTIMISED_GRAMMAR_BYTES) setFlagsFromString('--wasm-tier-up-filter=999999');
  return Language.load(code);
}

/** `read` must keep no node, and should call `checkTime` often. One call must end before the next begins. */
export async function withTree<Value>(
  grammarFile: string,
  text: string,
  timeLimitMs: number,
  read: (root: TreeSitter.Node, checkTime: () => void) => Value,
): Promise<Value> {
  const { library, memory, parser, languages } = (runtime ??= await startRuntime());
  const language = languages.get(grammarFile) ?? (await loadGrammar(library, grammarFile));
  languages.set(grammarFile, language);
  const deadline = performance.now() + timeLimitMs;
  const isLate = (): boolean => performance.now() > deadline;
  let tree: TreeSitter.Tree | null = null;
  try {
    // Setting the language also forgets a parse that was stopped.
    tree = parser.setLanguage(language).parse(text, null, { progressCallback: isLate });
    if (!tree) throw new ParseFailure();
    return read(tree.rootNode, () => {
      if (isLate()) throw new ParseFailure();
    });
  } catch (cause) {
    if (!(cause instanceof ParseFailure)) runtime = undefined;
    throw new ParseFailure('The file cannot be parsed.', { cause });
  } finally {
    if (runtime) tree?.delete();
    if (memory.buffer.byteLength > MAX_KEPT_BYTES) runtime = undefined;
  }
}
