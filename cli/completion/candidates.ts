import type { Argument, Command, Option } from 'commander';

export interface Candidate {
  word: string;
  description: string;
}

/** A list, or what only the shell or the broker knows. */
export type Candidates = Candidate[] | 'files' | 'tasks';

function valuesOf({ argChoices, description }: Argument | Option, name: string): Candidates {
  if (argChoices) return argChoices.map((word) => ({ word, description: '' }));
  if (/\b(files?|dir|paths?|folder)\b/.test(name)) return 'files';
  return /\bid\b|\btasks?\b/.test(name) && /\btask/.test(description) && !name.includes('hunk') ? 'tasks' : [];
}

/** What may follow `words`, read from the command tree. `typed` is the start of the next word. */
export function candidatesAfter(program: Command, words: string[], typed: string): Candidates {
  const help = program.createHelp();
  let command = program;
  let position = 0;
  let awaited: Option | undefined;
  let hasOptions = true;
  for (const word of words) {
    const subcommand =
      position === 0 && command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
    if (awaited) awaited = undefined;
    else if (word === '--') hasOptions = false;
    else if (hasOptions && /^-./.test(word))
      awaited = command.options.find(({ short, long, required }) => required && (word === short || word === long));
    else if (subcommand) command = subcommand;
    else if (command !== program || word !== 'help') position++;
  }
  if (awaited) return valuesOf(awaited, awaited.flags);
  if (hasOptions && typed.startsWith('-')) {
    return help
      .visibleOptions(command)
      .map(({ long, short, description }) => ({ word: long ?? short ?? '', description }));
  }
  if (position === 0 && command.commands.length > 0)
    return help.visibleCommands(command).map((each) => ({ word: each.name(), description: each.description() }));
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[position] ?? (last?.variadic ? last : undefined);
  return argument ? valuesOf(argument, argument.name()) : [];
}
