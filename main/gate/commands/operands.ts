import type { Command } from '@shared/domain/command-line';
import type { Operand } from '../facts';
import { type Classification, programName } from './classify';
import { has, words } from './rule';

const takesSubcommand = words('npm pnpm yarn bun cargo go git make mvnw? gradlew? dotnet');

/** Leaves out the arguments that only look like paths: "build" in "npm run build", "event.key" in "grep event.key src". */
export function pathOperands(
  { program, args, operands }: Command & { operands: Operand[] },
  { kind, layers }: Classification,
): Operand[] {
  const subcommands = takesSubcommand.test(programName(program)) ? (args[0] === 'run' ? 2 : 1) : 0;
  const isSubcommand = ({ index }: Operand): boolean => index < subcommands && /^\w[\w:-]*$/.test(args[index] ?? '');
  const isGit = layers.some((layer) => programName(layer.program) === 'git');
  // Git finds in its history what is no longer on the disk.
  const mayBeInHistory = ({ index }: Operand): boolean =>
    isGit && (/[:*]/.test(args[index] ?? '') || has('-- blame')(args.slice(0, index)));
  const readsNothing = (operand: Operand): boolean =>
    kind === 'read' && Boolean(operand.isMissing) && !mayBeInHistory(operand);
  return operands.filter((operand) => !isSubcommand(operand) && !readsNothing(operand));
}
