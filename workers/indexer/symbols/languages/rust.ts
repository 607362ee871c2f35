import type { CodeSymbol } from '@shared/domain/search';
import type { Node } from 'web-tree-sitter';
import { symbolAt } from '../parsed';
import { bundledGrammar, type Grammar, named, type Rule, type Walk } from '../walk';
import { defineRoute, routesWhere } from './calls';

const testAttribute = /#\[(?:\w+::)*(?:test|rstest|bench)\b[^\]]*\]\s*(?:#\[[^\]]*\]\s*)*$/;

function isPublic(node: Node, walk: Walk): boolean {
  const { parent } = walk;
  return walk.source.startsWith('pub', node.startIndex) || (parent?.kind === 'interface' && parent.exported);
}

function item(kind: CodeSymbol['kind']): Rule {
  return named((node, name, walk) => walk.define(node, name, kind, { exported: isPublic(node, walk) }));
}

const functionItem = named((node, name, walk) => {
  const kind = testAttribute.test(walk.before(node)) ? 'test' : walk.isInType ? 'method' : 'function';
  walk.define(node, name, kind, { exported: isPublic(node, walk), isPrototype: node.type !== 'function_item' });
});

export const rust: Grammar = {
  file: bundledGrammar('rust'),
  localScopes: ['block'],
  rules: {
    struct_item: item('type'),
    enum_item: item('type'),
    union_item: item('type'),
    type_item: item('type'),
    trait_item: item('interface'),
    const_item: item('constant'),
    static_item: item('constant'),
    macro_definition: item('function'),
    function_item: functionItem,
    function_signature_item: functionItem,
    mod_item: named((node, name, walk) => {
      const isPrototype = !node.childForFieldName('body');
      if (isPrototype) walk.addImport(`self::${name.text}`);
      walk.define(node, name, 'module', { exported: isPublic(node, walk), isPrototype });
    }),
    impl_item(node, walk) {
      const type = node.childForFieldName('type');
      const name = type?.descendantsOfType('type_identifier')[0] ?? type;
      if (name) walk.enter(node, symbolAt(name.text, 'type', 0));
    },
    use_declaration: (node, walk) => walk.addImport(node.childForFieldName('argument')?.text.replace(/\s+/g, ' ')),
    extern_crate_declaration: named((_node, name, walk) => walk.addImport(name)),
    attribute_item(node, walk) {
      const [, callee, text] = /^#\[(get|post|put|patch|delete|route)\(\s*"(\/[^"]*)"/.exec(node.text) ?? [];
      if (callee && text) defineRoute(node, { callee, text }, walk);
    },
    arguments: routesWhere(({ callee, text }) => callee.endsWith('.route') && text.startsWith('/')),
  },
};
