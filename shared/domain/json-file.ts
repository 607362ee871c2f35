// JSON as people write it: with a byte-order mark, any line ending, comments and trailing commas.
import { type Node, parse, type ParseError, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { MAX_JSON_DEPTH, TOO_DEEP } from './json-depth';

export interface JsonFault {
  line: number;
  /** The parser's word, such as `CommaExpected`, or `TOO_DEEP`. */
  code: string;
}

export function lineAt(text: string, offset = 0): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

/** The parser recurses, so it is stopped before it can overflow the stack. */
function findTooDeep(text: string): JsonFault | undefined {
  let depth = 0;
  let fault: JsonFault | undefined;
  const enter = (offset: number): void => {
    if (++depth <= MAX_JSON_DEPTH) return;
    fault = { line: lineAt(text, offset), code: TOO_DEEP };
    throw new RangeError(fault.code);
  };
  const leave = (): void => void depth--;
  try {
    visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
  } catch (error) {
    if (!fault) throw error;
  }
  return fault;
}

function readWith<Read>(
  parser: (text: string, errors: ParseError[]) => Read,
  given: string,
): [Read | undefined, JsonFault | undefined] {
  // A space keeps every offset.
  const text = given.replace(/^\ufeff/, ' ');
  const tooDeep = findTooDeep(text);
  if (tooDeep) return [undefined, tooDeep];
  const errors: ParseError[] = [];
  const read = parser(text, errors);
  const [first] = errors;
  return [read, first && { line: lineAt(text, first.offset), code: printParseErrorCode(first.error) }];
}

/** With a fault, the value is what could be read around it, if anything. */
export function readJsonValue(given: string): { value: unknown; fault?: JsonFault } {
  const [value, fault] = readWith((text, errors): unknown => parse(text, errors, { allowTrailingComma: true }), given);
  return { value, fault };
}

/** For a reader that needs the place of a field, or sees to repeated ones. */
export function readJsonTree(given: string, allowEmptyContent = false): { tree?: Node; fault?: JsonFault } {
  const options = { allowTrailingComma: true, allowEmptyContent };
  const [tree, fault] = readWith((text, errors) => parseTree(text, errors, options), given);
  return { tree, fault };
}

/** Pasted from a README, a configuration comes in a code fence. Its lines keep their numbers. */
export function withoutFence(text: string): string {
  const [opening, before] = /^(\s*)```\w*/.exec(text) ?? [];
  const inside = text.slice(opening?.length).trimEnd();
  return opening && inside.endsWith('```') ? before + inside.slice(0, -3) : text;
}
