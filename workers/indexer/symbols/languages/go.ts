import type { Node } from 'web-tree-sitter';
import { bundledGrammar, type Grammar, named, type Walk } from '../walk';
import { routesWhere } from './calls';

function visibility({ text }: Node): { exported: boolean } {
  return { exported: /^\p{Lu}/u.test(text) };
}

const type = named((node, name, walk) => {
  const isInterface = node.childForFieldName('type')?.type === 'interface_type';
  walk.define(node, name, isInterface ? 'interface' : 'type', visibility(name));
});

function constants(node: Node, walk: Walk): void {
  if (walk.isLocal) return;
  for (const name of node.childrenForFieldName('name')) {
    if (name.isNamed && name.text !== '_')
      walk.define(name.startIndex === node.startIndex ? node : name, name, 'constant', {
        ...visibility(name),
        parent: null,
        depth: 0,
      });
  }
}

export const go: Grammar = {
  file: bundledGrammar('go'),
  localScopes: ['block'],
  rules: {
    package_identifier(node, walk) {
      // Every file of a package says it again.
      if (walk.symbols.length === 0 && /\bpackage\s+$/.test(walk.before(node)))
        walk.define(node, node, 'module', { isPrototype: true });
    },
    function_declaration: named((node, name, walk) => {
      const isTest = /\*testing\.[TBF]\)$/.test(node.childForFieldName('parameters')?.text ?? '');
      const kind = isTest && /^(?:Test|Benchmark|Fuzz)/.test(name.text) ? 'test' : 'function';
      walk.define(node, name, kind, visibility(name));
    }),
    method_declaration: named((node, name, walk) => {
      const [receiver] = node.childForFieldName('receiver')?.descendantsOfType('type_identifier') ?? [];
      walk.define(node, name, 'method', { ...visibility(name), parent: receiver?.text ?? null });
    }),
    method_elem: named((node, name, walk) =>
      walk.define(node, name, 'method', { ...visibility(name), isPrototype: true }),
    ),
    type_spec: type,
    type_alias: type,
    const_spec: constants,
    // Go has no other way to name an error or a table.
    var_spec: constants,
    import_spec: (node, walk) => walk.addImport(node.childForFieldName('path')),
    argument_list: routesWhere(
      ({ callee, text, hasMoreArguments }) =>
        hasMoreArguments &&
        /^(?:[A-Z]+ )?\//.test(text) &&
        /\.(?:Handle|HandleFunc|Get|Post|Put|Patch|Delete|Any)$/i.test(callee),
    ),
  },
};
