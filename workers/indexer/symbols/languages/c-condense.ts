// Nine tenths of C and C++ are bodies, parameters, tables and directives, in which the parser is slow and macros make
// it lose its way. They are taken out first. Every line stays where it was.
import { lineCounter, type Parsed, symbolAt } from '../parsed';

/** Stand for `#if`, `#else` and `#endif` between the two passes. */
const [IF, ELSE, END_IF] = ['\uFDD0', '\uFDD1', '\uFDD2'];
const marks: Record<string, string> = { if: IF, el: ELSE, en: END_IF };

const comment = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)`;
const quoted = String.raw`"(?:[^"\\\n]|\\\r?[^])*"?|'(?:\\.[^'\n]{0,8}|[^'\\\n])'`;
const notCode = new RegExp(
  String.raw`${comment}|R"(\w{0,16})\([^]*?(?:\)\1"|$)|${quoted}|#[ \t]*(\w*)[ \t]*(\w+\(?|[<"][^>"\n]+)?(?:[^\n\\/"]+|\\\r?\n|${comment}|${quoted}|[\\/])*`,
  'g',
);

function lineBreaksIn(text: string, from = 0, to = text.length): string {
  let count = 0;
  for (let at = text.indexOf('\n', from); at !== -1 && at < to; at = text.indexOf('\n', at + 1)) count++;
  return '\n'.repeat(count);
}

/** Without comments, the content of strings, and directives, whose macros and includes go into `found`. */
function withoutDirectives(text: string, found: Parsed): string {
  const lineAt = lineCounter(text);
  let guard: string | undefined;
  return text.replace(notCode, (all: string, _end, directive?: string, subject = '', offset: number = 0) => {
    const breaks = all.includes('\n') ? lineBreaksIn(all) : '';
    if (directive === undefined) return (all.startsWith('/') ? ' ' : '""') + breaks;
    const word = subject as string;
    if (directive === 'include' && /^[<"]/.test(word)) found.imports.push(word.slice(1));
    const isGuard = word === guard && all.trimEnd().endsWith(word);
    if (directive === 'define' && word && !isGuard) {
      const isFunction = word.endsWith('(');
      const macro = symbolAt(
        isFunction ? word.slice(0, -1) : word,
        isFunction ? 'function' : 'constant',
        lineAt(offset),
      );
      macro.endLine += breaks.length;
      found.symbols.push(macro);
    }
    guard = directive === 'ifndef' ? word : undefined;
    return (marks[directive.slice(0, 2)] ?? '') + breaks;
  });
}

const inBraces = /[{}\uFDD0-\uFDD2]/g;
const inParentheses = /[()\uFDD0-\uFDD2]/g;
const inValue = /[(){};\uFDD0-\uFDD2]/g;
const inEnumValue = /[(){},\uFDD0-\uFDD2]/g;

/** The first stop that is in no brackets. Only the first branch of an `#if` counts, as each may open the same one. */
function endOf(code: string, from: number, stops: RegExp): number {
  let [depth, skippedBranches] = [0, 0];
  for (stops.lastIndex = from; stops.test(code);) {
    const stop = code[stops.lastIndex - 1];
    if (skippedBranches > 0) skippedBranches += stop === IF ? 1 : stop === END_IF ? -1 : 0;
    else if (stop === ELSE) skippedBranches = 1;
    else if (stop === '{' || stop === '(') depth++;
    else if (stop === IF || stop === END_IF) continue;
    else if (depth === 0) return stops.lastIndex - 1;
    else if (stop === '}' || stop === ')') depth--;
  }
  const atMargin = code.indexOf('\n}', from);
  return atMargin === -1 ? code.length : atMargin + 1;
}

const pointerName = /\(\s*(?:\w+\s*)?[*&^]\s*\w+\s*\)(?=\s*[([])/y;
const opensScope = /\b(?:namespace|class|struct|union|enum|extern\s*"")[^()]*$/;
const isEnum = /\benum\b[^()]*$/;
const defines = /\(\s*\)|\b(?:typedef|using)\b|\bconst(?:expr)?\b[^]*=/;
const callsMacro = /^\s*(?:(?:static|const|extern)\s+)*[A-Z_][A-Z\d_]*\s*\(\s*\)[\s=0]*$/;
const computedLength = /\[[^[\](]*\([^[\]]*\]/g;
const isField = /^(?![^]*\btypedef\b)[^(]*\(\s*\*/;
/** Macros that stand for attributes, or on a line of their own for whole declarations. */
const decorations = new RegExp(
  [
    String.raw`\b(?:__attribute__|__declspec|alignas|__aligned|__printf|__section)\s*\(\s*\)`,
    String.raw`(?<=\)\s*)\b(?:__\w+|[A-Z][A-Z\d_]+\b)(?:\s*\(\s*\))?(?=\s*(?:$|__))`,
    String.raw`\b(?<!(?:struct|union|enum|class|namespace|typedef) )(?:__[a-z_]+(?<!_t)|asmlinkage|noinline\w*|notrace|[A-Z_]*(?:API|EXPORT|INLINE|EXTERN))(?=\s+[\w*])`,
    String.raw`(?<=^|\n)[ \t]*[A-Z_][A-Z\d_]+(?:\(\s*\))?(?=[ \t\r]*\n\s*\w)`,
    String.raw`(?<=\b(?:class|struct) )[A-Z][A-Z\d_]+(?= (?!final\b)[A-Z]\w*\s*(?::|$|final\b))`,
  ].join('|'),
  'g',
);
/** No declaration is this long, and the patterns above take more than linear time. */
const MAX_STATEMENT_CHARACTERS = 2000;

/** Only what declares a name. Macros and includes go into `found`. */
export function condense(text: string, found: Parsed): string {
  const code = withoutDirectives(text, found);
  const stops = /[(){};=\uFDD0-\uFDD2]/g;
  let [kept, statement, at] = ['', '', 0];
  let [isInEnum, followsScope] = [false, false];

  /** Moves the blank lines before the statement to what is kept. */
  function takeStatement(): string {
    const taken = statement.trimStart();
    const isTooLong = !isInEnum && taken.length > MAX_STATEMENT_CHARACTERS;
    kept += lineBreaksIn(statement, 0, isTooLong ? statement.length : statement.length - taken.length);
    statement = '';
    if (isTooLong) return '';
    return isInEnum || !/__|[A-Z]{3}|asml|no[it]|aligna/.test(taken)
      ? taken
      : taken.replace(decorations, (all) => lineBreaksIn(all));
  }

  function skipTo(end: number): string {
    const breaks = lineBreaksIn(code, at, end);
    at = end;
    return breaks;
  }

  for (; stops.test(code); stops.lastIndex = at) {
    const stop = code[stops.lastIndex - 1];
    const passed = code.slice(at, stops.lastIndex - 1);
    statement += passed;
    at = stops.lastIndex;
    if (stop === '(') {
      pointerName.lastIndex = at - 1;
      const pointer = pointerName.exec(code)?.[0];
      statement += pointer ?? `(${skipTo(endOf(code, at, inParentheses))})`;
      at += pointer ? pointer.length - 1 : 1;
    } else if (stop === '=') {
      const recent = isInEnum ? '' : statement.slice(-200);
      if (/\boperator\s*[^\w\s(]*$|\btemplate\s*<[^>]*$/.test(recent)) statement += '=';
      else if (isInEnum) statement += skipTo(endOf(code, at, inEnumValue));
      else statement += (/\busing\b/.test(recent) ? '=int' : '=0') + skipTo(endOf(code, at, inValue));
    } else if (stop === '{') {
      const head = takeStatement();
      isInEnum = isEnum.test(head);
      followsScope = false;
      if (opensScope.test(head)) kept += `${head}{`;
      else {
        kept += `${head}{${skipTo(endOf(code, at, inBraces))}}`;
        at++;
        followsScope = true;
      }
    } else if (stop === '}') {
      const rest = takeStatement();
      kept += `${isInEnum ? rest : lineBreaksIn(rest)}}`;
      [isInEnum, followsScope] = [false, true];
    } else if (stop === ';') {
      const whole = takeStatement().replace(computedLength, (all) => `[${lineBreaksIn(all)}]`);
      const isWanted = defines.test(whole) && !callsMacro.test(whole) && !isField.test(whole);
      const endsScope = followsScope && /^[\w\s*,=[\]]*$/.test(whole);
      const access = /^(?:public|protected|private)\s*:/.exec(whole)?.[0] ?? '';
      kept += isWanted || endsScope ? `${whole};` : access + lineBreaksIn(whole, access.length);
      followsScope = false;
    }
  }
  return kept;
}
