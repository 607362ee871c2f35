import type { Command } from '@shared/domain/command-line';
import type { PathPatterns } from '@shared/domain/path-rules';
import type { Operand } from '../facts';
import { type Classification, programName } from './classify';
import { both, either, has, lacks, words } from './rule';

const takesSubcommand = words('npm pnpm yarn bun cargo go git make mvnw? gradlew? dotnet');

const gitShowsContent = either(
  has('grep'),
  both(has('show diff'), lacks('--(stat|shortstat|numstat|name-only|name-status)')),
  both(has('show diff log'), has(String.raw`-[a-zA-Z\d]*[pucUL].* --(patch|unified|word-diff).*`)),
);
const isRecursiveGrep = has(String.raw`-[a-zA-Z\d]*[rd].* --recursive`);

/** Whether a read-only command can print files that it does not name, and that the sandbox would not keep from it. */
export function canShowHiddenFiles(layers: Command[], { readable, forbidden, sensitive }: PathPatterns): boolean {
  return layers.some(({ program, args }) => {
    const name = programName(program);
    if (name === 'git') return readable.length + forbidden.length + sensitive.length > 0 && gitShowsContent(args);
    return (
      readable.length > 0 && (name === 'rg' || name === 'diff' || (name.endsWith('grep') && isRecursiveGrep(args)))
    );
  });
}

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
    isGit && (/[:*]/.test(args[index] ?? '') || has('-- blame -C')(args.slice(0, index)));
  const readsNothing = (operand: Operand): boolean =>
    kind === 'read' && Boolean(operand.isMissing) && !mayBeInHistory(operand);
  return operands.filter((operand) => !isSubcommand(operand) && !readsNothing(operand));
}
