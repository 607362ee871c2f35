import { type Command, CommanderError } from 'commander';
import { toErrorData } from '@shared/errors';
import { hasScreen } from './commands/chat';
import { exitCodes, type ExitCode, UsageError } from './exit-codes';
import { createProgram } from './program';
import { print, printJson, printToStderr } from './terminal/output';
import { describeError } from './views/error';

const args = process.argv.slice(2);
// Read by hand, because a usage error stops the parser before it has seen every option.
const wantsJson = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).includes('--json');

function fail(thrown: unknown): ExitCode {
  const error = toErrorData(thrown);
  if (wantsJson) printJson({ error });
  else printToStderr(describeError(error));
  return thrown instanceof UsageError ? exitCodes.usage : exitCodes.error;
}

/** Commander throws where it would exit: after help, after the version, and on wrong usage. */
function concludeParsing({ code, exitCode, message }: CommanderError, text: string, command: string): ExitCode {
  if (exitCode === 0) {
    if (wantsJson) printJson({ [code === 'commander.version' ? 'version' : 'help']: text });
    else print(text);
    return exitCodes.done;
  }
  const lacksCommand = code === 'commander.help';
  if (lacksCommand && !wantsJson) {
    printToStderr(text);
    return exitCodes.usage;
  }
  const cause = lacksCommand ? 'no command was given' : message.replace(/^error: /, '').replace(/\n/g, ' ');
  return fail(new UsageError(cause.charAt(0).toUpperCase() + cause.slice(1), `See "${command} --help".`));
}

let parserText = '';
let commandName = 'forgepilot';

/** Wrong usage points to the help of the innermost command, which has the options. */
function followName(command: Command): void {
  command.hook('preSubcommand', (_parent, chosen) => {
    commandName += ` ${chosen.name()}`;
    followName(chosen);
  });
}

try {
  const program = createProgram((text) => (parserText += text));
  followName(program);
  await program.parseAsync(args.length === 0 && hasScreen() ? ['chat'] : args, { from: 'user' });
} catch (error) {
  process.exitCode =
    error instanceof CommanderError ? concludeParsing(error, parserText.trimEnd(), commandName) : fail(error);
}
