import { bundledGrammar, type Grammar, named, type Walk } from '../walk';
import { routesWhere } from './calls';

function isPublic(name: string, walk: Walk): boolean {
  return (!name.startsWith('_') || name.endsWith('__')) && walk.parent?.exported !== false;
}

export const python: Grammar = {
  file: bundledGrammar('python'),
  localScopes: ['function_definition'],
  rules: {
    class_definition: named((node, name, walk) =>
      walk.define(node, name, 'class', { exported: isPublic(name.text, walk) }),
    ),
    function_definition: named((node, name, walk) => {
      const isTest = /^test(?:_|[A-Z])/.test(name.text);
      walk.define(node, name, isTest ? 'test' : walk.isInType ? 'method' : 'function', {
        exported: isPublic(name.text, walk),
        isPrototype: /@(?:\w+\.)?overload\s+$/.test(walk.before(node)),
      });
    }),
    assignment(node, walk) {
      const name = !walk.isLocal && node.childForFieldName('left');
      if (!name || name.type !== 'identifier' || name.text.startsWith('__')) return;
      // What a module assigns is its to offer. In a class, only capitals tell a constant from a field.
      if (!walk.parent || !/[a-z]/.test(name.text))
        walk.define(node, name, 'constant', { exported: isPublic(name.text, walk) });
    },
    type_alias_statement(node, walk) {
      const [name] = node.descendantsOfType('identifier');
      if (name) walk.define(node, name, 'type', { exported: isPublic(name.text, walk) });
    },
    import_statement(node, walk) {
      for (const name of node.childrenForFieldName('name')) walk.addImport(name.childForFieldName('name') ?? name);
    },
    import_from_statement(node, walk) {
      const module = node.childForFieldName('module_name')?.text ?? '';
      if (!module.endsWith('.')) return walk.addImport(module);
      // `from . import views` names modules.
      for (const name of node.childrenForFieldName('name'))
        walk.addImport(module + (name.childForFieldName('name') ?? name).text);
    },
    argument_list: routesWhere(({ callee, text, hasMoreArguments }) =>
      callee.startsWith('@')
        ? /\.(?:route|get|post|put|patch|delete|websocket)$/.test(callee) && /^(?:\/|$)/.test(text)
        : hasMoreArguments && /^(?:re_)?path$/.test(callee),
    ),
  },
};
