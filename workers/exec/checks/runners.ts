import { type Command, parseCommandLine } from '@shared/domain/command-line';
import { readJsonValue } from '@shared/domain/json-file';
import type { TreeFiles } from './tree-files';

export type Runner = 'vitest' | 'jest' | 'node' | 'bun' | 'pytest' | 'cargo' | 'go' | 'maven' | 'gradle';

/** What a check comes down to. */
export interface Invocation {
  /** The check's own words, or those of the package script that it runs. */
  words: string[];
  runner: Runner | undefined;
  /** Whether it names files or filters of its own, to which more would be added and not applied. */
  namesFiles: boolean;
  /** The check, with more arguments for the runner. */
  adding(args: string[]): Command;
}

const runners: [Runner, RegExp][] = [
  ['vitest', /^(?:npx )?vitest(?: run)?(?= |$)/],
  ['jest', /^(?:npx )?jest(?= |$)/],
  ['node', /^node(?: -\S+)*? --test(?= |$)/],
  ['bun', /^bun test(?= |$)/],
  ['pytest', /^(?:\w+ run )?(?:python[\d.]* -m )?pytest(?= |$)/],
  ['cargo', /^cargo test(?= |$)/],
  ['go', /^go test(?= |$)/],
  ['maven', /^(?:mvn|\.\/mvnw(?:\.cmd)?)(?= )/],
  ['gradle', /^(?:gradle|\.\/gradlew(?:\.bat)?)(?= )/],
];

export interface PackageManifest {
  name?: unknown;
  scripts?: Partial<Record<string, unknown>>;
}

export async function readPackage(files: TreeFiles, path = 'package.json'): Promise<PackageManifest> {
  const { value } = readJsonValue(await files.read(path));
  return (value as PackageManifest | null | undefined) ?? {};
}

function scriptName({ program, args }: Command): string | undefined {
  if (!['npm', 'pnpm', 'yarn', 'bun'].includes(program)) return undefined;
  if (args.length === 2 && args[0] === 'run') return args[1];
  return args.length === 1 && program !== 'bun' ? args[0] : undefined;
}

/** Null for a script that is more than one command, or that another prepares for. */
async function scriptOf(files: TreeFiles, name: string): Promise<Command | null> {
  const { scripts } = await readPackage(files);
  const script = scripts?.[name];
  try {
    return typeof script === 'string' && !scripts?.[`pre${name}`] ? parseCommandLine(script) : null;
  } catch {
    return null;
  }
}

export async function invocationOf(files: TreeFiles, check: Command): Promise<Invocation | null> {
  const name = scriptName(check);
  const command = name === undefined ? check : await scriptOf(files, name);
  if (!command) return null;
  const words = [command.program, ...command.args];
  const line = words.join(' ');
  const [runner, start] = runners.find(([, pattern]) => pattern.test(line)) ?? [];
  const separator = name !== undefined && check.program === 'npm' ? ['--'] : [];
  return {
    words,
    runner,
    namesFiles: / [^-]/.test(line.replace(start ?? '', '')),
    adding: (args) => ({ program: check.program, args: [...check.args, ...separator, ...args] }),
  };
}

/** Names and paths come from a repository, and must never pass for an option or mean something to a shell. */
export function isPlainWord(word: string): boolean {
  return /^[\w@][\w@./+-]*$/.test(word);
}
