import type { Node } from 'web-tree-sitter';
import type { Rule, Walk } from '../walk';

export interface Call {
  /** Such as `app.get` or `@GetMapping`. Empty where the result of another call is called. */
  callee: string;
  text: string;
  hasMoreArguments: boolean;
}

const firstText = /\(\s*(?:(?:value|path)\s*=\s*)?[r@]?(["'`])((?:\\.|(?!\1)[^\\\n]){0,300})\1\s*(,(?!\s*\)))?/y;
const httpMethod = /(get|post|put|patch|delete|head|options)(?:mapping)?$/i;

/** For a list of arguments that begins with a string. */
export function callOf(list: Node, walk: Walk): Call | null {
  firstText.lastIndex = list.startIndex;
  const [, , text, comma] = firstText.exec(walk.source) ?? [];
  if (text === undefined) return null;
  const before = walk.before(list);
  let start = before.length;
  while (/[\w$.@]/.test(before.charAt(start - 1))) start--;
  return { callee: before.slice(start), text, hasMoreArguments: comma !== undefined };
}

/** Its name is the method, where the call tells it, and the path: `GET /users`. */
export function defineRoute(node: Node, { callee, text }: Pick<Call, 'callee' | 'text'>, walk: Walk): void {
  const method = httpMethod.exec(callee)?.[1]?.toUpperCase();
  walk.define(node, `${method ?? ''} ${text || '/'}`.trim(), 'route');
}

export function routesWhere(isRoute: (call: Call) => boolean): Rule {
  return (list, walk) => {
    const call = callOf(list, walk);
    if (call && isRoute(call)) defineRoute(list, call, walk);
  };
}
