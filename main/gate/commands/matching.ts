import { type Command, parseCommandLine } from '@shared/domain/command-line';
import { programName } from './classify';

function parsed(line: string): Command[] {
  try {
    return [parseCommandLine(line)];
  } catch {
    return [];
  }
}

/** For forbidding, so it is generous: "git push" also covers "/usr/bin/git -C web push origin". */
export function findForbidding(lines: string[], layers: Command[]): string | undefined {
  const covers = (start: Command, { program, args }: Command): boolean =>
    programName(start.program) === programName(program) && start.args.every((word) => args.includes(word));
  return lines.find((line) => parsed(line).some((start) => layers.some((layer) => covers(start, layer))));
}

/** For allowing, so it is exact: the commands that this one is, or only adds arguments to. */
export function findStarts(lines: string[], { program, args }: Command): Command[] {
  return lines
    .flatMap(parsed)
    .filter((start) => start.program === program && start.args.every((word, index) => word === args[index]));
}
