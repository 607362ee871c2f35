import shellQuote from 'shell-quote';
import { ForgeError } from '../errors';

export interface Command {
  program: string;
  args: string[];
}

/** Splits a line as a person would type it. No shell ever runs it, so whatever needs one is refused. */
export function parseCommandLine(line: string): Command {
  const refuse = (cause: string): ForgeError =>
    new ForgeError('INVALID_INPUT', `The command "${line}" ${cause}.`, {
      detail: 'Commands run without a shell: give one program and its arguments, or put the rest in a script.',
    });
  if (line.trim().includes('\n')) throw refuse('has several lines');
  const words = shellQuote
    .parse(line, () => {
      throw refuse('expands a variable');
    })
    .map((word) => {
      if (typeof word === 'string') return word;
      if ('pattern' in word) return word.pattern;
      throw refuse('op' in word ? `uses the shell operator ${word.op}` : 'holds a comment');
    });
  const [program, ...args] = words;
  if (!program) throw refuse('names no program');
  if (/^\w+=/.test(program)) throw refuse('sets a variable');
  return { program, args };
}

/** The line that `parseCommandLine` reads back as the same command. */
export function formatCommand({ program, args }: Command): string {
  const quoted = (word: string): string =>
    /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.split("'").join(`'"'"'`)}'`;
  return [program, ...args].map(quoted).join(' ');
}
