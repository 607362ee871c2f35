// Java, Kotlin and C#, which all tell what a definition is by the modifiers and annotations before its name.
import type { CodeSymbol } from '@shared/domain/search';
import type { Node } from 'web-tree-sitter';
import { bundledGrammar, type Grammar, named, type Rule, type Walk } from '../walk';
import { routesWhere } from './calls';

type Kind = CodeSymbol['kind'];
type Define = (node: Node, name: Node, walk: Walk, kind: Kind, isPrototype?: boolean) => void;

const testAnnotation = /[@[,]\s*(?:\w+\.)*(?:\w*Test|TestCase|TestMethod|Fact|Theory)\s*[\s(\],]/;
const routeAnnotation = /^@(?:(?:Get|Post|Put|Patch|Delete|Request)Mapping|Path)$/;

function definer(isPublic: (header: string, walk: Walk) => boolean): Define {
  return (node, name, walk, kind, isPrototype = false) => {
    const header = walk.header(node, name);
    const isTest = (kind === 'method' || kind === 'function') && /[@[]/.test(header) && testAnnotation.test(header);
    walk.define(node, name, isTest ? 'test' : kind, { exported: isPublic(header, walk), isPrototype });
  };
}

const define = definer((header, walk) => /\bpublic\s/.test(header) || walk.parent?.kind === 'interface');
const defineInKotlin = definer((header) => !/\b(?:private|protected|internal)\s/.test(header));

function declares(kind: Kind): Rule {
  return named((node, name, walk) => define(node, name, walk, kind));
}

const method = named((node, name, walk) => define(node, name, walk, 'method', !node.childForFieldName('body')));

function fieldsWith(modifiers: RegExp): Rule {
  return (node, walk) => {
    const declarators = (node.namedChildren.find(({ type }) => type === 'variable_declaration') ?? node).namedChildren;
    for (const declarator of declarators.filter(({ type }) => type === 'variable_declarator')) {
      const name = declarator.childForFieldName('name');
      const header = name ? walk.header(node, name) : '';
      if (name && modifiers.test(header))
        walk.define(declarator, name, 'constant', {
          exported: /\bpublic\s/.test(header) || node.type !== 'field_declaration',
        });
    }
  };
}

const enumMember = named((node, name, walk) =>
  walk.define(node, name, 'constant', { exported: walk.parent?.exported === true }),
);

/** Every file of a package says it again. */
const packageName: Rule = (node, walk) => {
  const name = node.namedChildren.findLast(({ type }) => /identifier$|^qualified_name$/.test(type));
  if (name) walk.define(node, name, 'module', { isPrototype: true });
};

const importedName: Rule = (node, walk) =>
  walk.addImport(/^(?:global\s+)?\w+\s+(?:static\s+)?(?:\w+\s*=\s*)?([^\s;]+)/.exec(node.text)?.[1]);

const commonRules = {
  class_declaration: declares('class'),
  record_declaration: declares('class'),
  interface_declaration: declares('interface'),
  enum_declaration: declares('type'),
  method_declaration: method,
  constructor_declaration: method,
};

export const java: Grammar = {
  file: bundledGrammar('java'),
  localScopes: ['block', 'constructor_body'],
  rules: {
    ...commonRules,
    annotation_type_declaration: declares('interface'),
    module_declaration: declares('module'),
    package_declaration: packageName,
    enum_constant: enumMember,
    field_declaration: fieldsWith(/\bstatic\s+final\s|\bfinal\s+static\s/),
    constant_declaration: fieldsWith(/./),
    import_declaration: importedName,
    annotation_argument_list: routesWhere(({ callee }) => routeAnnotation.test(callee)),
  },
};

export const csharp: Grammar = {
  file: bundledGrammar('c-sharp'),
  localScopes: ['block'],
  rules: {
    ...commonRules,
    struct_declaration: declares('type'),
    delegate_declaration: declares('type'),
    namespace_declaration: packageName,
    file_scoped_namespace_declaration: packageName,
    property_declaration: declares('method'),
    local_function_statement: declares('function'),
    enum_member_declaration: enumMember,
    field_declaration: fieldsWith(/\bconst\s|\bstatic\s+readonly\s/),
    using_directive: importedName,
    attribute_argument_list: routesWhere(({ callee }) => /^(?:Http(?:Get|Post|Put|Patch|Delete)|Route)$/.test(callee)),
    argument_list: routesWhere(({ callee }) => /\.Map(?:Get|Post|Put|Patch|Delete)$/.test(callee)),
  },
};

export const kotlin: Grammar = {
  file: bundledGrammar('kotlin'),
  localScopes: ['function_body', 'lambda_literal', 'block'],
  rules: {
    class_declaration: named((node, name, walk) =>
      defineInKotlin(node, name, walk, /\binterface\s+$/.test(walk.header(node, name)) ? 'interface' : 'class'),
    ),
    object_declaration: named((node, name, walk) => defineInKotlin(node, name, walk, 'class')),
    function_declaration: named((node, name, walk) =>
      defineInKotlin(node, name, walk, walk.isInType ? 'method' : 'function', node.lastChild?.type !== 'function_body'),
    ),
    type_alias(node, walk) {
      const name = node.childForFieldName('type');
      if (name) defineInKotlin(node, name, walk, 'type');
    },
    property_declaration(node, walk) {
      const name = node.namedChildren.find(({ type }) => type === 'variable_declaration')?.firstNamedChild;
      if (name && !walk.isLocal && (walk.isInType ? /\bconst\s/ : /\bval\s/).test(walk.header(node, name)))
        defineInKotlin(node, name, walk, 'constant');
    },
    enum_entry(node, walk) {
      const name = node.namedChildren.find(({ type }) => type === 'identifier');
      if (name) defineInKotlin(node, name, walk, 'constant');
    },
    package_header: packageName,
    import: importedName,
    value_arguments: routesWhere(
      ({ callee, text }) =>
        routeAnnotation.test(callee) || (/^(?:get|post|put|patch|delete|route)$/.test(callee) && text.startsWith('/')),
    ),
  },
};
