import { isJsonObject } from '@shared/domain/json-values';
import type { ConfigurationKind, Danger } from '@shared/domain/trust-report';
import { field, readJson } from '../detection/manifest-folder';

export interface Entry {
  name: string;
  command: string;
  /** One that comes from when it runs, and not from its words. */
  danger?: Danger;
  /** Listed only where it looks dangerous. */
  isLine?: true;
}

export interface Source {
  paths: RegExp;
  /** Absent for a file that only holds scripts. */
  kind?: ConfigurationKind;
  read(text: string): Entry[];
}

const installHooks =
  /^((pre|post)?(install|prepare)|prepublish|(pre|post)-(install|update)-cmd|(pre|post)-autoload-dump)$/i;

function wordsOf(value: unknown, separator = ' '): string {
  const words = [value].flat().map((word) => (isJsonObject(word) ? word.value : word));
  return words.filter((word) => typeof word === 'string').join(separator);
}

function packageScripts(text: string): Entry[] {
  const scripts = field(readJson(text), 'scripts');
  return Object.entries(isJsonObject(scripts) ? scripts : {}).map(([name, command]) => ({
    name,
    command: wordsOf(command, ' && '),
    ...(installHooks.test(name) && { danger: 'installHook' }),
  }));
}

/** Editors and agents nest their commands each in their own way, but all call them so. Variables are never taken. */
function commandsIn(node: unknown, name: string, runsOnOpen = false): Entry[] {
  if (Array.isArray(node)) return node.flatMap((item) => commandsIn(item, name, runsOnOpen));
  if (!isJsonObject(node)) return [];
  const label = wordsOf(field(node, 'label')) || name;
  const opens = runsOnOpen || /^folderOpen$/i.test(wordsOf(field(node, 'runOptions', 'runOn')));
  return Object.entries(node).flatMap(([key, value]): Entry[] => {
    if (/^(env|headers)$/i.test(key)) return [];
    // A development container runs these as it starts, and the first of them on the host.
    if (/^(initialize|(on|post)(Create|Start|Attach)|updateContent)Command$/i.test(key)) {
      const commands = isJsonObject(value) ? Object.values(value) : [value];
      return commands.map((command) => ({ name: key, command: wordsOf(command), danger: 'runsOnOpen' }));
    }
    if (/^((server|http)?url)$/i.test(key))
      return [{ name: label, command: wordsOf(value).replace(/(?<=\/\/)[^/@]*@|\?.*/g, '') }];
    if (!/^(command|script)$/i.test(key))
      return commandsIn(value, key === 'hooks' || label !== name ? label : key, opens);
    return [
      {
        name: label,
        command: `${wordsOf(value)} ${wordsOf(field(node, 'args'))}`,
        ...(opens && { danger: 'runsOnOpen' }),
      },
    ];
  });
}

function configuredCommands(text: string): Entry[] {
  return text.trim() ? commandsIn(readJson(text), '') : [];
}

function linesOf(text: string): Entry[] {
  let next = 1;
  return text.split(/(?<!\\)\n/).flatMap((line): Entry[] => {
    const name = String(next);
    next += line.split('\n').length;
    return /^\s*(#|\/\/)/.test(line) ? [] : [{ name, command: line.replaceAll('\\\n', ' '), isLine: true }];
  });
}

/** A rule with its recipe. Other lines count too, because `$(shell …)` runs as make reads the file. */
function makeTargets(text: string): Entry[] {
  const rule = /^(\w[\w./-]{0,100}) *:(?!:*=)[^\n]*((?:\n(?:\t[^\n]*|#[^\n]*|(?=\n)))*)/gm;
  const targets = [...text.matchAll(rule)].map(([, name = '', recipe = '']) => ({
    name,
    command: linesOf(recipe)
      .map(({ command }) => command.trim())
      .filter(Boolean)
      .join('; '),
  }));
  return [...targets, ...linesOf(text.replace(rule, (_rule, _name, recipe: string) => recipe.replace(/[^\n]/g, '')))];
}

function gitPrograms(text: string): Entry[] {
  const setting =
    /\b(fsmonitor|hookspath|clean|smudge|process|textconv|external|command|driver|sshcommand|askpass|pager|editor|program|helper)[ \t]*=(.*)/gi;
  return [...text.matchAll(setting)].map(([, name = '', command = '']) => ({ name, command }));
}

const named = (names: string): RegExp => new RegExp(`(^|/)(${names.trim().split(/\s+/).join('|')})$`, 'i');

/** The first that matches reads the file. */
export const sources: Source[] = [
  { paths: named(String.raw`(package|composer)\.json`), read: packageScripts },
  { paths: named('(gnu)?makefile'), read: makeTargets },
  { kind: 'mcp', paths: named(String.raw`\.?mcp(_config)?\.json \.gemini/settings\.json`), read: configuredCommands },
  {
    kind: 'tasks',
    paths: named(String.raw`\.(vscode|zed)/tasks\.json \.?devcontainer\.json [^/]+\.code-workspace`),
    read: configuredCommands,
  },
  { kind: 'tasks', paths: named(String.raw`\.?justfile taskfile\.ya?ml \.gitpod\.yml`), read: linesOf },
  {
    kind: 'hooks',
    paths: named(String.raw`\.claude/settings(\.local)?\.json \.cursor/hooks\.json`),
    read: configuredCommands,
  },
  {
    kind: 'hooks',
    paths: named(
      String.raw`(\.husky|\.githooks|\.hooks|\.(git|claude|cursor)/hooks)/[^./][^/]* \.pre-commit-config\.ya?ml \.?lefthook\.ya?ml`,
    ),
    read: linesOf,
  },
  { kind: 'git', paths: named(String.raw`\.git/config`), read: gitPrograms },
  {
    kind: 'build',
    paths: named(String.raw`setup\.py build\.rs binding\.gyp \.pnpmfile\.cjs \.cargo/config(\.toml)?`),
    read: linesOf,
  },
  { paths: /\.(sh|bash|zsh|ps1|bat|cmd)$/i, read: linesOf },
];
