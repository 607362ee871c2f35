// What a hook's command line and matcher may be.
import shellQuote from 'shell-quote';
import { ForgeError } from '../errors';
import { hookValues, MAX_HOOK_LINE_LENGTH } from './hook-terms';

export const PROJECT_FOLDER = '${CLAUDE_PROJECT_DIR}';
export const PLUGIN_FOLDER = '${CLAUDE_PLUGIN_ROOT}';
export const HOME_FOLDER = '${HOME}';

const variables = new Map<string, string>([
  ['CLAUDE_PROJECT_DIR', PROJECT_FOLDER],
  ['CURSOR_PROJECT_DIR', PROJECT_FOLDER],
  ['FORGEPILOT_PROJECT_DIR', PROJECT_FOLDER],
  ['PWD', PROJECT_FOLDER],
  ['CLAUDE_PLUGIN_ROOT', PLUGIN_FOLDER],
  ['HOME', HOME_FOLDER],
  ['CLAUDE_FILE_PATHS', '{path}'],
  ['CLAUDE_FILE_PATH', '{path}'],
  ...hookValues.map((name): [string, string] => [name, `{${name}}`]),
]);

const anyValue = new RegExp(`\\{(${hookValues.join('|')})\\}`);
const wholeValue = new RegExp(`^(?:\\$|\\{)?(${anyValue.source})\\}?$`);
const shells = /(^|[/\\])((ba|da|z|k|fi)?sh|pwsh|powershell|cmd)(\.exe)?$/i;

function needsShell(cause: string): ForgeError {
  return new ForgeError('INVALID_INPUT', `Hooks run without a shell, and this one has "${cause}".`, {
    detail:
      'Put the line in a script and name that, as in "bash .claude/hooks/check.sh", or pass the file as an argument, as in "prettier --write {path}".',
  });
}

function fillVariable(name: string): string {
  // A default is never needed, since each of these is set.
  const known = variables.get(name.replace(/:?-.*$/, ''));
  if (known) return known;
  throw needsShell(name ? `$${name}` : '$');
}

/** Checks words that are split already, and gives each value and folder one spelling. */
export function checkHookWords(given: string[]): string[] {
  const words = given.map((word) =>
    word
      .replace(wholeValue, '$1')
      .replace(/^~(?=\/|$)/, () => HOME_FOLDER)
      .replace(/\$(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT)\b/g, (_all, name: string) => fillVariable(name)),
  );
  const [program = ''] = words;
  if (!program || anyValue.test(program)) throw new ForgeError('INVALID_INPUT', 'The hook names no program.');
  if (words.join(' ').length > MAX_HOOK_LINE_LENGTH)
    throw new ForgeError('INVALID_INPUT', `A hook's command holds at most ${MAX_HOOK_LINE_LENGTH} characters.`);
  if (/^\w+=/.test(program)) throw needsShell(program);
  const shellAt = words.findIndex((word) => shells.test(word));
  const scriptAt = words.findIndex((word, at) => at > shellAt && /^[^-/].*[./]|^\/../.test(word));
  const options = shellAt < 0 ? [] : words.slice(shellAt + 1, scriptAt < 0 ? undefined : scriptAt);
  const inline = options.find((word) => /^(-[a-z]{0,3}c[a-z]?|-command|\/c)$/i.test(word));
  if (inline) throw needsShell(`${words[shellAt] ?? ''} ${inline}`);
  const mixed = words.find((word) => anyValue.test(word) && !wholeValue.test(word));
  if (mixed === undefined) return words;
  throw new ForgeError('INVALID_INPUT', `A value must be a whole argument, and "${mixed}" holds more.`, {
    detail: 'Write it apart, as in "--file {path}", or read it from the JSON on standard input.',
  });
}

/** Splits a line that was written for a shell. Whatever only a shell could do is refused. */
export function splitHookLine(given: string): string[] {
  const line = given
    .trim()
    .replaceAll('$(git rev-parse --show-toplevel)', () => PROJECT_FOLDER)
    // It starts there anyway.
    .replace(/^cd\s+"?\$\{?CLAUDE_PROJECT_DIR\}?"?\s*&&\s*/, '');
  if (/[\r\n]/.test(line)) throw needsShell('\\n');
  const substitution = /`|\$\(/.exec(line.replace(/"(?:\\.|[^"\\])*"|('[^']*')/g, (all, inert) => (inert ? '' : all)));
  if (substitution) throw needsShell(substitution[0]);
  const words = shellQuote.parse(line, fillVariable).flatMap((word) => {
    if (typeof word === 'string') return word;
    if ('pattern' in word) return word.pattern;
    if ('op' in word) throw needsShell(word.op);
    return [];
  });
  return checkHookWords(words);
}

/** As in Claude Code, plain names are meant whole, and anything else is a regular expression. */
export function compileMatcher(given: string): RegExp {
  // Typed in full-width letters or with a full stop, a guard's matcher would fit nothing, and nobody would notice.
  const matcher = given.normalize('NFKC').replace(/(?<=^[\w|]+)\.$/, '');
  if (matcher === '' || matcher === '*') return /^/;
  if (/^[\w\s|,-]+$/.test(matcher)) return new RegExp(`^(${matcher.split(/[\s|,]+/).join('|')})$`, 'i');
  const detail = 'Give names with "|" between them, as in "Edit|Write", or a simple regular expression.';
  const refusal = new ForgeError('INVALID_INPUT', `The matcher "${matcher}" cannot be used.`, { detail });
  // A repeated group can take for ever to match.
  if (/\)[*+{]/.test(matcher)) throw refusal;
  try {
    return new RegExp(matcher, 'i');
  } catch {
    throw refusal;
  }
}
