import { type CommandKind, riskOfKind } from '@shared/domain/command-kinds';
import type { Command } from '@shared/domain/command-line';
import { everydayRules } from './everyday';
import { highRiskRules } from './high-risk';
import { refusedRules } from './refused';
import type { CommandRule } from './rule';
import { findsInProject, unwrap } from './wrappers';

/** The first that matches decides. */
export const commandRules: CommandRule[] = [...refusedRules, ...everydayRules, ...highRiskRules];

/** No honest command comes near these, and they bound the time that the rules take on the broker's thread. */
export const MAX_COMMAND_LENGTH = 8000;
const MAX_WRAPPERS = 4;
const MAX_HIDDEN_STARTS = 32;

export function programName(program: string): string {
  return (program.split(/[/\\]/).at(-1) ?? '').toLowerCase().replace(/\.(exe|cmd|bat|com)$/, '');
}

export function findRule({ program, args }: Command, rules = commandRules): CommandRule | undefined {
  const name = programName(program);
  return rules.find(({ programs, when }) => programs.test(name) && when(args));
}

/** A name is enough to suspect a program. To trust one, it must be the system's, or for project work the project's. */
function isWhatItIsCalled(program: string, kind: CommandKind): boolean {
  if (!/[/\\]/.test(program) || /^\/(usr\/)?bin\/[^/]+$/.test(program)) return true;
  return kind !== 'read' && /^(\.\/)?(node_modules\/\.bin\/[^/]+|\.?venv\/bin\/[^/]+|gradlew|mvnw)$/.test(program);
}

/** The commands that could begin at each argument, where a wrapper's words do not tell which one does. */
function possibleCommands({ args }: Command): Command[] {
  return args.slice(0, MAX_HIDDEN_STARTS).map((program, index) => ({ program, args: args.slice(index + 1) }));
}

/** What a package runner may start, where its options keep `unwrap` from telling. */
function launchedBy(command: Command): Command[] {
  const name = programName(command.program);
  const launches =
    /^(p?npx|bunx|uvx|pipx)$/.test(name) ||
    (findsInProject(name) && command.args.some((arg) => /^(exec|dlx|x|-m)$/.test(arg))) ||
    (/^(uv|poetry|pdm|pipenv)$/.test(name) && command.args.includes('run'));
  if (!launches) return [];
  return possibleCommands(command).map(({ program, args }) => ({ program: program.replace(/(?<=.)@.*/s, ''), args }));
}

export interface Classification {
  kind: CommandKind;
  /** The command itself, and each that it runs or may run. Whatever forbids one of them forbids the command. */
  layers: Command[];
}

export function classifyCommand(command: Command, depth = 0): Classification {
  const { program, args } = command;
  const alone = (kind: CommandKind): Classification => ({ kind, layers: [command] });
  if (args.reduce((sum, arg) => sum + arg.length + 1, program.length) > MAX_COMMAND_LENGTH) return alone('tooLong');
  // A space before any slash is a whole command line given as the program.
  if (/^[^/\\\s]*\s/.test(program)) return alone('shellString');
  const refused = findRule(command, refusedRules);
  if (refused) return alone(refused.kind);

  const inner = unwrap(programName(program), args);
  const seen = inner && inner !== 'hidden' && depth < MAX_WRAPPERS ? classifyCommand(inner, depth + 1) : null;
  const kind = seen?.kind ?? (inner ? 'hiddenCommand' : (findRule(command)?.kind ?? 'unknown'));
  if (!seen && kind === 'hiddenCommand') {
    const possible = possibleCommands(command);
    const worst = possible.map((one) => findRule(one, refusedRules)).find(Boolean);
    return { kind: worst?.kind ?? kind, layers: [command, ...possible] };
  }
  const isTrusting = riskOfKind[kind] === 'low' || riskOfKind[kind] === 'medium';
  const isNamesake = seen?.kind === 'read' && findsInProject(programName(program));
  const isDoubtful = isNamesake || (isTrusting && !isWhatItIsCalled(program, kind));
  return { kind: isDoubtful ? 'unknown' : kind, layers: [command, ...(seen?.layers ?? launchedBy(command))] };
}
