import type { Node } from 'web-tree-sitter';
import type { Finish, Parsed, ParsedSymbol } from '../parsed';
import { bundledGrammar, type Grammar, named, type Rule, type Walk, walkTree } from '../walk';
import { condense } from './c-condense';

const macroWithBody = /^\s*([A-Z][A-Z\d_]+)\s*\(\s*(?:"([^"]+)"|(\w+)(?:\s*,\s*(\w+))?)/;

interface Declared {
  name: Node;
  /** The class or namespace that qualifies the name. */
  owner: string | undefined;
  isFunction: boolean;
}

function declaredBy(declarator: Node): Declared {
  let [name, isFunction] = [declarator, false];
  let owner: string | undefined;
  for (;;) {
    const { type } = name;
    let inner: Node | null = null;
    if (type === 'qualified_identifier' || type.startsWith('template_')) {
      owner = name.childForFieldName('scope')?.text.replace(/<[^]*/, '') ?? owner;
      inner = name.childForFieldName('name');
    } else if (type.endsWith('declarator')) inner = name.childForFieldName('declarator') ?? name.lastNamedChild;
    if (!inner) return { name, owner, isFunction };
    isFunction ||= type === 'function_declarator';
    name = inner;
  }
}

const declaration: Rule = (node, walk) => {
  const declarator = node.childForFieldName('declarator');
  if (!declarator) return;
  const { name, owner, isFunction } = declaredBy(declarator);
  const header = walk.header(node, name);
  const more: Partial<ParsedSymbol> = { exported: walk.isInType || !/\bstatic\s/.test(header) };
  if (owner) more.parent = owner;
  if (isFunction) {
    more.isPrototype = !node.childForFieldName('body');
    walk.define(node, name, owner || walk.isInType ? 'method' : 'function', more);
  } else if (/\bconst(?:expr)?\b[^{]*$/.test(header)) walk.define(declarator, name, 'constant', more);
};

function withBody(kind: 'class' | 'type'): Rule {
  return (node, walk) => {
    const name = node.childForFieldName('body') && node.childForFieldName('name');
    if (name) walk.define(node, declaredBy(name).name, kind, { exported: true });
  };
}

function typeNames(node: Node, walk: Walk): void {
  const tag = node.childForFieldName('type');
  const tagName = tag?.childForFieldName('body') && tag.childForFieldName('name')?.text;
  const declarator = node.childForFieldName('declarator');
  const name = declarator && declaredBy(declarator).name;
  if (name && name.text !== tagName) walk.define(node, name.text, 'type', { exported: true });
}

/** C is read as C++: what tells them apart is gone from the condensed text, and a header may be either. */
const cpp: Grammar = {
  file: bundledGrammar('cpp'),
  localScopes: [],
  rules: {
    function_definition: declaration,
    declaration,
    field_declaration: declaration,
    class_specifier: withBody('class'),
    struct_specifier: withBody('type'),
    union_specifier: withBody('type'),
    enum_specifier: withBody('type'),
    enumerator: named((node, name, walk) => walk.define(node, name, 'constant', { exported: true })),
    type_definition: typeNames,
    alias_declaration: named((node, name, walk) => walk.define(node, name, 'type', { exported: true })),
    concept_definition: named((node, name, walk) => walk.define(node, name, 'interface', { exported: true })),
    namespace_definition: named((node, name, walk) => walk.define(node, name, 'module', { isPrototype: true })),
  },
};

/** What a macro with a body defines, such as `TEST(Suite, Name)`, is named by its arguments. */
function nameByArguments(symbol: ParsedSymbol, line: string): void {
  const [, macro, title, first, second] = macroWithBody.exec(line) ?? [];
  if (macro !== symbol.name) return;
  if (/TEST|SCENARIO/.test(macro)) {
    Object.assign(symbol, { kind: 'test', name: title ?? second ?? first, parent: second ? first : symbol.parent });
  } else if (first && macro.includes('_')) symbol.name = first;
}

export function startC(text: string, isHeader: boolean): Finish {
  const directives: Parsed = { symbols: [], imports: [] };
  const code = condense(text, directives);
  return async (timeLimitMs) => {
    const { symbols } = /\S/.test(code) ? await walkTree(cpp, code, timeLimitMs) : { symbols: [] };
    let lines: string[] | undefined;
    for (const symbol of symbols) {
      if (symbol.kind === 'function' && !symbol.isPrototype && !/[a-z]/.test(symbol.name))
        nameByArguments(symbol, (lines ??= text.split('\n'))[symbol.line - 1] ?? '');
      // Other files see all that a header has, and of a source file only functions and constants.
      symbol.exported = isHeader || (symbol.exported && symbol.kind !== 'type' && symbol.kind !== 'class');
    }
    for (const macro of directives.symbols) macro.exported = isHeader;
    return { ...directives, symbols: directives.symbols.concat(symbols).sort((one, other) => one.line - other.line) };
  };
}
