import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type { Static, TSchema } from 'typebox';
import { listProblems } from './validation';

/** The later of two fields of one name would silently replace the earlier. */
function findRepeatedField({ type, children = [] }: Node): Node | undefined {
  const names = new Set<unknown>();
  for (const name of type === 'object' ? children.flatMap((field) => field.children?.[0] ?? []) : []) {
    if (names.has(name.value)) return name;
    names.add(name.value);
  }
  return children.map(findRepeatedField).find(Boolean);
}

/** A small file that users write: JSON, with comments and trailing commas. The first fault is thrown as `broken` words it. */
export function parseJsonc<Schema extends TSchema>(
  text: string,
  schema: Schema,
  broken: (cause: string, line: number) => Error,
  furtherProblems: (value: Static<Schema>) => ReturnType<typeof listProblems>,
): Static<Schema> {
  const lineAt = (offset = 0): number => text.slice(0, offset).split('\n').length;
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (errors[0] || !tree) {
    const cause = errors[0] ? printParseErrorCode(errors[0].error) : 'empty';
    throw broken(`it is not JSON (${cause})`, lineAt(errors[0]?.offset));
  }
  const value = getNodeValue(tree) as Static<Schema>;
  const problem = listProblems(schema, value)[0] ?? furtherProblems(value)[0];
  if (problem) throw broken(problem.text, lineAt(findNodeAtLocation(tree, problem.at)?.offset));
  const repeated = findRepeatedField(tree);
  if (repeated) throw broken(`${String(repeated.value)} is given twice`, lineAt(repeated.offset));
  return value;
}
