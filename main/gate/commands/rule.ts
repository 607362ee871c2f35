import type { CommandKind } from '@shared/domain/command-kinds';

export type ArgsTest = (args: string[]) => boolean;

export interface CommandRule {
  kind: CommandKind;
  /** Matches a whole program name, in lower case and without its folder or extension. */
  programs: RegExp;
  when: ArgsTest;
  /** Command lines that this very rule decides. The tests run them. */
  examples: string[];
}

/** One of the words, each of which is a regular expression. */
export function words(list: string, flags = ''): RegExp {
  return new RegExp(`^(?:${list.trim().split(/\s+/).join('|')})$`, `s${flags}`);
}

export function rule(kind: CommandKind, programs: string, when: ArgsTest, ...examples: string[]): CommandRule {
  return { kind, programs: words(programs), when, examples };
}

export const always: ArgsTest = () => true;

export function has(list: string, flags = ''): ArgsTest {
  const pattern = words(list, flags);
  return (args) => args.some((arg) => pattern.test(arg));
}

export const lacks = (list: string): ArgsTest => not(has(list));

export function not(test: ArgsTest): ArgsTest {
  return (args) => !test(args);
}

export function both(...tests: ArgsTest[]): ArgsTest {
  return (args) => tests.every((test) => test(args));
}

export function either(...tests: ArgsTest[]): ArgsTest {
  return (args) => tests.some((test) => test(args));
}

/** The first arguments are, in order, one of each list of words. */
export function starts(...lists: string[]): ArgsTest {
  const patterns = lists.map((list) => words(list));
  return (args) => patterns.every((pattern, index) => pattern.test(args[index] ?? '\0'));
}

/** Every option is a listed one. GNU programs accept any unique start of an option, so a list of bad ones never ends. */
export function onlyOptions(list: string): ArgsTest {
  const pattern = words(`-- ${list}`);
  return (args) => args.every((arg) => !arg.startsWith('-') || pattern.test(arg));
}

export function operands(args: string[]): string[] {
  return args.filter((arg) => !arg.startsWith('-'));
}

/** There are operands, and each is one of the words. */
export function onlyOperands(list: string): ArgsTest {
  const pattern = words(list);
  return (args) => operands(args).length > 0 && operands(args).every((operand) => pattern.test(operand));
}

/** Drops the known options at the start. Those in `valued` take the next word, or a value after "=". */
export function dropOptions(args: string[], plain: RegExp, valued: RegExp): string[] {
  let index = 0;
  for (let arg = args[0]; arg !== undefined; arg = args[index]) {
    if (valued.test(arg)) index += 2;
    else if (plain.test(arg) || valued.test(arg.split('=', 1)[0] ?? '')) index += 1;
    else break;
  }
  return args.slice(index);
}

/** Applies a test to what follows the known options at the start, which is the subcommand. */
export function afterOptions(plain: string, valued: string, test: ArgsTest): ArgsTest {
  const patterns = [words(plain), words(valued)] as const;
  return (args) => test(dropOptions(args, ...patterns));
}
