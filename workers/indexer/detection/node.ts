import { isJsonObject } from '@shared/domain/json-values';
import { type CheckKind, checkKinds } from '@shared/domain/vocabulary';
import { ancestorsOf, repositoryTop } from '../ancestors';
import { field, ManifestFolder } from './manifest-folder';
import { check, type Toolchain } from './toolchains';

/** npm is last, because its lockfile is the one most often left behind by accident. */
const lockfilesOf = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  bun: ['bun.lock', 'bun.lockb'],
  yarn: ['yarn.lock'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
};

/** Best first. */
const scriptsOf: Record<CheckKind, string[]> = {
  format: ['format:check', 'format-check', 'check:format', 'check-format', 'fmt:check', 'prettier:check', 'format'],
  lint: ['lint:check', 'lint'],
  typecheck: ['typecheck', 'type-check', 'check:types', 'check-types', 'types:check', 'tsc'],
  build: ['build'],
  test: ['test', 'test:ci', 'test:run', 'test:unit'],
};

const placeholder = /no test specified/i;
const watches = /--watch(All)?(=true)?(?![\w=-])/;
const rewrites = /--(write|fix|apply)(?![\w-])|\bprettier\b[^&|;]* -w\b/;
const onlyReports = /--(check|list-different)\b|\bprettier\b[^&|;]* -[cl]\b|\b(dprint|biome) (check|ci)\b/;

function declaredManager(folder: ManifestFolder, manifest: unknown): string | undefined {
  const declared = field(manifest, 'packageManager');
  const name = typeof declared === 'string' ? /\w+/.exec(declared)?.[0].toLowerCase() : undefined;
  if (name && Object.hasOwn(lockfilesOf, name)) return name;
  return Object.entries(lockfilesOf).find(([, lockfiles]) => folder.find(...lockfiles))?.[0];
}

/** A parent speaks for a package if they share a repository or, without git, if it declares workspaces. */
async function inheritedManager(root: string): Promise<string | undefined> {
  const top = repositoryTop(root);
  for (const path of ancestorsOf(root).filter((parent) => parent.length >= (top?.length ?? 0))) {
    const parent = await ManifestFolder.open(path).catch(() => null);
    if (!parent) return undefined;
    const manifest = await parent.json('package.json');
    const isMonorepo = top ?? field(manifest, 'workspaces') ?? parent.find('pnpm-workspace.yaml');
    const manager = declaredManager(parent, manifest);
    if (isMonorepo && manager) return manager;
  }
  return undefined;
}

/** A script's text, with that of the scripts that it runs. */
function fullText(scripts: Map<string, string>, name: string): string {
  const reached = new Set([name]);
  for (const script of reached) {
    const calls = scripts.get(script)?.matchAll(/\b(?:npm|pnpm|yarn|bun) +(?:run +)?([\w:.-]+)/g) ?? [];
    for (const [, called = ''] of calls) reached.add(called);
  }
  return [...reached].map((script) => scripts.get(script) ?? '').join(' ; ');
}

/** A check must end by itself, and a format or lint check must leave the files as they are. */
function servesAsCheck(kind: CheckKind, name: string, text: string): boolean {
  if (!text.trim() || placeholder.test(text) || watches.test(text)) return false;
  if (kind !== 'format' && kind !== 'lint') return true;
  return !rewrites.test(text) && (name.toLowerCase() !== 'format' || onlyReports.test(text));
}

export const node: Toolchain = async ({ folder }) => {
  if (!folder.find('package.json')) return null;
  const manifest = await folder.json('package.json');
  const manager = declaredManager(folder, manifest) ?? (await inheritedManager(folder.path)) ?? 'npm';
  const declared = field(manifest, 'scripts');
  const entries = Object.entries(isJsonObject(declared) ? declared : {});
  const scripts = new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));

  const checks = checkKinds.flatMap((kind) => {
    const script = scriptsOf[kind]
      .flatMap((wanted) => [...scripts.keys()].filter((name) => name.toLowerCase() === wanted))
      .find((name) => servesAsCheck(kind, name, fullText(scripts, name)));
    if (!script) return [];
    // "bun test" is Bun's own test runner, not the script.
    return script === 'test' && manager !== 'bun' ? check(kind, manager, 'test') : check(kind, manager, 'run', script);
  });
  return { tools: [manager], checks };
};
