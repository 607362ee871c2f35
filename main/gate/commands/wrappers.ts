import type { Command } from '@shared/domain/command-line';
import { dropOptions, words } from './rule';

interface Wrapper {
  programs: RegExp;
  /** The words that must come first, such as "run" in "uv run". */
  subcommand?: RegExp;
  plain: RegExp;
  valued: RegExp;
  /** Its own operands before the command, such as a time limit. */
  ownOperands: number;
  /** With options that we do not know, the other rules judge it as a program of its own. */
  hasOwnRules: boolean;
}

function wrapper(
  programs: string,
  { subcommand = '', plain = '\0', valued = '\0', ownOperands = 0, hasOwnRules = false } = {},
): Wrapper {
  const patterns = { programs: words(programs), plain: words(plain), valued: words(valued) };
  return { ...patterns, subcommand: subcommand ? words(subcommand) : undefined, ownOperands, hasOwnRules };
}

/** Most variables can change which code runs: PATH, NODE_OPTIONS, LD_PRELOAD, GIT_PAGER and many more. */
const HARMLESS_VARIABLE =
  '(CI|NODE_ENV|TZ|LANG|LC_ALL|NO_COLOR|FORCE_COLOR|DEBUG|RUST_BACKTRACE|RUST_LOG|CGO_ENABLED)=.*';

/** Programs that run the command in their arguments. */
const wrappers: Wrapper[] = [
  wrapper('env cross-env', { plain: HARMLESS_VARIABLE }),
  wrapper('timeout', {
    plain: '--foreground --preserve-status',
    valued: '-k -s --signal --kill-after',
    ownOperands: 1,
  }),
  wrapper('nice', { plain: String.raw`-n?\d+`, valued: '-n' }),
  wrapper('time nohup command exec busybox xvfb-run', { plain: '-p' }),
  wrapper('stdbuf', { plain: '-[ioe][L0]' }),
  wrapper('setsid xargs ionice taskset chrt flock strace ltrace unshare caffeinate script wsl', {
    ownOperands: Infinity,
  }),
  // Commands run with npm's "yes" turned off, so without these options npx downloads nothing.
  wrapper('npx', { plain: '--no --no-install', hasOwnRules: true }),
  wrapper('npm pnpm yarn bundle', { subcommand: 'exec', plain: '--no', hasOwnRules: true }),
  wrapper('uv poetry pdm pipenv', { subcommand: 'run', plain: '--no-sync --frozen --offline', hasOwnRules: true }),
  wrapper(String.raw`python[\d.]* py`, { subcommand: '-m', hasOwnRules: true }),
];

/** It looks the name up among the project's packages or modules: "python -m sort" runs sort.py. */
export function findsInProject(name: string): boolean {
  return wrappers.some(({ programs, hasOwnRules }) => hasOwnRules && programs.test(name));
}

/** The command that a wrapper runs; `hidden` where its words do not tell for certain; null for any other program. */
export function unwrap(name: string, args: string[]): Command | 'hidden' | null {
  const found = wrappers.find(
    ({ programs, subcommand }) => programs.test(name) && (subcommand?.test(args[0] ?? '') ?? true),
  );
  if (!found) return null;
  const rest = dropOptions(args.slice(found.subcommand ? 1 : 0), found.plain, found.valued);
  const hasUnknownOption = rest[0] !== '--' && rest[0]?.startsWith('-');
  const [program, ...inner] = rest.slice(found.ownOperands + Number(rest[0] === '--'));
  if (program && !hasUnknownOption && !/^-|[=@]|:\/\//.test(program)) return { program, args: inner };
  return found.hasOwnRules ? null : 'hidden';
}
