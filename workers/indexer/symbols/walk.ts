import type { CodeSymbol } from '@shared/domain/search';
import { distPath } from '@shared/node/installation';
import type { Node } from 'web-tree-sitter';
import type grammars from './languages/grammars.json';
import { type Parsed, type ParsedSymbol, symbolAt } from './parsed';
import { withTree } from './tree-sitter';

type Kind = CodeSymbol['kind'];

/** A longer text is parsed up to here: a tree takes some fifty times the memory of its text. */
const MAX_PARSED_CHARACTERS = 1024 * 1024;
/** Enough for the modifiers and attributes of a definition, or for what a call calls. */
const LOOK_BACK_CHARACTERS = 160;

/** What a node of one type defines or imports. */
export type Rule = (node: Node, walk: Walk) => void;
export type Rules = Record<string, Rule>;

export interface Grammar {
  /** The path of its WebAssembly. */
  file: string;
  /** The types of node inside which nothing can be seen from outside, such as a function's body. */
  localScopes: string[];
  rules: Rules;
}

/** The build copies each grammar that the list names. */
export function bundledGrammar(name: keyof typeof grammars): string {
  return distPath('indexer', 'grammars', `tree-sitter-${name}.wasm`);
}

/** One pass over a tree, in the order of the file. */
export class Walk implements Parsed {
  readonly symbols: ParsedSymbol[] = [];
  readonly imports: string[] = [];
  /** Names that a statement exports apart from their definitions. */
  readonly exportedNames = new Set<string>();
  private readonly around: ParsedSymbol[] = [];
  private readonly ends: number[] = [];
  private localUntil = 0;
  private position = 0;

  constructor(readonly source: string) {}

  get parent(): ParsedSymbol | undefined {
    return this.around.at(-1);
  }

  get isLocal(): boolean {
    return this.position < this.localUntil;
  }

  get isInType(): boolean {
    const kind = this.parent?.kind;
    return kind === 'class' || kind === 'interface' || kind === 'type';
  }

  /** The text that ends where the node begins. It is far cheaper than asking for the node's parent or sibling. */
  before({ startIndex }: Node): string {
    return this.source.slice(Math.max(0, startIndex - LOOK_BACK_CHARACTERS), startIndex);
  }

  /** A definition's modifiers and annotations. */
  header(node: Node, name: Node): string {
    return this.source.slice(node.startIndex, name.startIndex);
  }

  /** Its line is that of its name, below any annotations. */
  define(node: Node, name: Node | string, kind: Kind, more: Partial<ParsedSymbol> = {}): void {
    this.leaveAllBefore(node.startIndex);
    const [text, { startPosition }] = typeof name === 'string' ? [name, node] : [name.text, name];
    // The parser makes up a name that is missing.
    if (text === '') return;
    const symbol = Object.assign(symbolAt(text, kind, startPosition.row + 1, this.around), more);
    const { row, column } = node.endPosition;
    symbol.endLine = Math.max(symbol.line, column === 0 ? row : row + 1);
    symbol.exported &&= !this.isLocal;
    this.symbols.push(symbol);
    this.enter(node, symbol);
  }

  /** Makes it the parent of what the node holds. */
  enter(node: Node, symbol: ParsedSymbol): void {
    this.around.push(symbol);
    this.ends.push(node.endIndex);
  }

  addImport(name: Node | string | null | undefined): void {
    const text = typeof name === 'string' ? name : name?.text;
    if (text) this.imports.push(text.replace(/^["'`]|["'`]$/g, ''));
  }

  run(root: Node, { rules, localScopes }: Grammar, checkTime: () => void): Parsed {
    for (const node of root.descendantsOfType([...Object.keys(rules), ...localScopes])) {
      checkTime();
      const { type } = node;
      this.leaveAllBefore((this.position = node.startIndex));
      // A keyword can have the name of a type of node.
      if (!node.isNamed) continue;
      rules[type]?.(node, this);
      if (!this.isLocal && localScopes.includes(type)) this.localUntil = node.endIndex;
    }
    for (const symbol of this.symbols) symbol.exported ||= symbol.depth === 0 && this.exportedNames.has(symbol.name);
    return { symbols: this.symbols, imports: this.imports };
  }

  private leaveAllBefore(position: number): void {
    while ((this.ends.at(-1) ?? Infinity) <= position) {
      this.ends.pop();
      this.around.pop();
    }
  }
}

/** A rule for a node that has a `name`. */
export function named(rule: (node: Node, name: Node, walk: Walk) => void): Rule {
  return (node, walk) => {
    const name = node.childForFieldName('name');
    if (name) rule(node, name, walk);
  };
}

export function walkTree(grammar: Grammar, text: string, timeLimitMs: number): Promise<Parsed> {
  const source = text.slice(0, MAX_PARSED_CHARACTERS);
  return withTree(grammar.file, source, timeLimitMs, (root, checkTime) =>
    new Walk(source).run(root, grammar, checkTime),
  );
}
