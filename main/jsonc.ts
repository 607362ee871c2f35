import { lineAt, readJsonTree } from '@shared/domain/json-file';
import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser';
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
  const { tree, fault } = readJsonTree(text);
  if (fault || !tree) throw broken(`it is not JSON (${fault?.code ?? 'empty'})`, fault?.line ?? 1);
  const value = getNodeValue(tree) as Static<Schema>;
  const problem = listProblems(schema, value)[0] ?? furtherProblems(value)[0];
  if (problem) throw broken(problem.text, lineAt(text, findNodeAtLocation(tree, problem.at)?.offset));
  const repeated = findRepeatedField(tree);
  if (repeated) throw broken(`${String(repeated.value)} is given twice`, lineAt(text, repeated.offset));
  return value;
}
