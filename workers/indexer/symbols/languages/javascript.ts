import type { CodeSymbol } from '@shared/domain/search';
import type { Node } from 'web-tree-sitter';
import { bundledGrammar, type Grammar, named, type Rule, type Rules, type Walk } from '../walk';
import { type Call, callOf, defineRoute } from './calls';

const functions = ['arrow_function', 'function_expression', 'generator_function'];
const testCallee = /^(?:describe|suite|context|it|test)(?:\.(?:only|skip|todo|fails|concurrent|serial|describe))*$/;
const testTable = /^(?:describe|it|test)(?:\.\w+)*\.(?:each|for|skipIf|runIf)\b/;
const routeCallee = /\.(?:get|post|put|patch|delete|head|options|all)$/;

function isExported(node: Node, walk: Walk): boolean {
  return /\bexport\s+(?:default\s+|declare\s+)?$/.test(walk.before(node));
}

function declares(kind: CodeSymbol['kind'], isPrototype = false): Rule {
  return named((node, name, walk) =>
    walk.define(node, name.type === 'string' ? name.text.slice(1, -1) : name, kind, {
      exported: isExported(node, walk),
      isPrototype,
    }),
  );
}

function kindOfValue(value: Node | null): 'function' | 'class' | null {
  const type = value?.type ?? '';
  return functions.includes(type) ? 'function' : type === 'class' ? 'class' : null;
}

function defineMethod(node: Node, name: Node, walk: Walk, isPrototype = false): void {
  const isHidden = name.text.startsWith('#') || /\b(?:private|protected)\s/.test(walk.header(node, name));
  walk.define(node, name, 'method', { exported: !isHidden && walk.parent?.exported === true, isPrototype });
}

function functionIn(nameField: string): Rule {
  return (node, walk) => {
    // The callbacks in a function's options are no definitions.
    if (walk.isLocal && !walk.isInType) return;
    const name = kindOfValue(node.childForFieldName('value')) === 'function' && node.childForFieldName(nameField);
    if (name && name.type.endsWith('identifier')) defineMethod(node, name, walk);
  };
}

const signature = named((node, name, walk) => walk.isInType && defineMethod(node, name, walk, true));

const variables: Rule = (node, walk) => {
  for (const declarator of node.namedChildren) {
    const value = declarator.childForFieldName('value');
    const kind = kindOfValue(value) ?? (walk.isLocal ? null : 'constant');
    const name = kind && declarator.childForFieldName('name');
    if (!kind || name?.type !== 'identifier') continue;
    const exported = isExported(node, walk);
    const isVariable = !exported && !walk.source.startsWith('const', node.startIndex) && /[a-z]/.test(name.text);
    if (kind === 'constant' && (isVariable || (value && walk.source.startsWith('require(', value.startIndex))))
      continue;
    walk.define(declarator, name, kind, { exported });
  }
};

/** CommonJS exports, and functions that are put on an object or a prototype. */
const assignment: Rule = (node, walk) => {
  const [left, right] = [node.childForFieldName('left'), node.childForFieldName('right')];
  if (left?.type !== 'member_expression' || !right) return;
  const [target, kind] = [left.text, kindOfValue(right)];
  if (target === 'module.exports') {
    for (const part of [right, ...right.namedChildren]) {
      if (part.type.endsWith('identifier')) walk.exportedNames.add(part.text);
    }
    const name = kind && right.childForFieldName('name');
    if (kind && name) walk.define(node, name, kind);
    return;
  }
  const [, owner, prototype, name] = /^(?:module\.)?([\w$]+)(\.prototype)?\.([\w$]+)$/.exec(target) ?? [];
  if (!owner || !name || (walk.isLocal && !prototype)) return;
  if (owner !== 'exports') {
    if (kind === 'function') walk.define(node, name, 'method', { parent: owner });
  } else if (right.type === 'identifier') walk.exportedNames.add(right.text);
  else walk.define(node, name, kind ?? 'constant', { exported: true });
};

/** A client's `get('/users', options)` is told from a server's by its receiver, or by its handler. */
function isRoute({ callee, text, hasMoreArguments }: Call, list: Node): boolean {
  if (/^@(?:Get|Post|Put|Patch|Delete|Controller)$/.test(callee)) return true;
  if (!hasMoreArguments || !text.startsWith('/') || !routeCallee.test(callee)) return false;
  return /(?:app|router|routes|server|fastify)\.\w+$/i.test(callee) || kindOfValue(list.lastNamedChild) === 'function';
}

const rules: Rules = {
  function_declaration: declares('function'),
  generator_function_declaration: declares('function'),
  function_signature: declares('function', true),
  class_declaration: declares('class'),
  abstract_class_declaration: declares('class'),
  interface_declaration: declares('interface'),
  type_alias_declaration: declares('type'),
  enum_declaration: declares('type'),
  internal_module: declares('module'),
  module: declares('module'),
  method_definition: named(defineMethod),
  method_signature: signature,
  abstract_method_signature: signature,
  public_field_definition: functionIn('name'),
  field_definition: functionIn('property'),
  pair: functionIn('key'),
  lexical_declaration: variables,
  variable_declaration: variables,
  assignment_expression: assignment,
  import_statement: (node, walk) => walk.addImport(node.childForFieldName('source')),
  import_require_clause: (node, walk) => walk.addImport(node.childForFieldName('source')),
  export_specifier: named((_node, name, walk) => walk.exportedNames.add(name.text)),
  export_statement(node, walk) {
    walk.addImport(node.childForFieldName('source'));
    const value = node.childForFieldName('value');
    if (value?.type === 'identifier') walk.exportedNames.add(value.text);
  },
  arguments(list, walk) {
    const call = callOf(list, walk);
    if (!call) return;
    const { callee, text, hasMoreArguments } = call;
    if (callee === 'require' || callee === 'import') walk.addImport(text);
    else if (isRoute(call, list)) defineRoute(list, call, walk);
    else if (hasMoreArguments && (callee ? testCallee.test(callee) : testTable.test(list.parent?.text ?? '')))
      walk.define(list, text, 'test');
  },
};

const localScopes = [
  ...functions,
  'function_declaration',
  'generator_function_declaration',
  'method_definition',
  'for_statement',
  'for_in_statement',
  'while_statement',
  'if_statement',
  'try_statement',
];

export const javascript: Grammar = { file: bundledGrammar('javascript'), localScopes, rules };
export const typescript: Grammar = { file: bundledGrammar('typescript'), localScopes, rules };
export const tsx: Grammar = { file: bundledGrammar('tsx'), localScopes, rules };

/** A Vue file's scripts, each on its own lines, and the grammar for them. */
export function scriptsOf(component: string): [Grammar, string] {
  const blocks = /<!--[^]*?(?:-->|$)|(<script\b(?:"[^"]*"|'[^']*'|[^"'<>])*>)([^]*?)(?:<\/script>|$)/gi;
  const lineBreaks = (text: string): string => text.replace(/[^\n]+/g, '');
  let [grammar, scripts, end] = [typescript, '', 0];
  for (const { 1: tag, 2: script = '', index } of component.matchAll(blocks)) {
    if (!tag) continue;
    if (/\blang=["']?[jt]sx/.test(tag)) grammar = tsx;
    scripts += lineBreaks(component.slice(end, index + tag.length)) + script;
    end = index + tag.length + script.length;
  }
  return [grammar, scripts];
}
