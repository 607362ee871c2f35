import type { Command } from '@shared/domain/command-line';

/**
 * `shellString` and `critical` are refused; `high` asks even when it is planned. `ordinary` is not a finding that the
 * command is harmless: it still runs only as a check, as part of the plan, or with approval.
 */
export type CommandClass = 'shellString' | 'critical' | 'high' | 'ordinary';

interface Rule {
  verdict: CommandClass;
  programs: RegExp;
  /** By default, any arguments match. */
  args?: (args: string[]) => boolean;
}

const anyArg = (pattern: RegExp) => (args: string[]) => args.some((arg) => pattern.test(arg));
const installWord = /^(install|i|ci|add|get|update|upgrade|uninstall|remove|sync|publish|deploy|dlx|x)$/;
/** Options can come before the subcommand, so any word counts, except the name of a script to run. */
const installs = (args: string[]): boolean =>
  !(args.length <= 2 && args[0] === 'run') && args.some((arg) => installWord.test(arg));
const onlyReadsGit = (args: string[]): boolean =>
  /^(status|diff|log|show|blame|grep|ls-files|rev-parse)$/.test(args[0] ?? '') && !anyArg(/^(--out|--op|-O)/)(args);

/** The first rule that matches decides, so the strictest come first. */
const rules: Rule[] = [
  { verdict: 'shellString', programs: /^(ba|da|z|k|c|tc|fi|a)?sh$/, args: anyArg(/^(-[a-z]*c[a-z]*|--command.*)$/) },
  { verdict: 'shellString', programs: /^(cmd|powershell|pwsh)$/, args: (args) => !anyArg(/^-file$/i)(args) },
  { verdict: 'shellString', programs: /^/, args: anyArg(/^(&&|\|\|?|\d?>>?|2>&1)$/) },
  {
    verdict: 'critical',
    programs: /^(sudo|su|doas|pkexec|runas|shutdown|reboot|halt|poweroff|mkfs.*|fdisk|parted|dd)$/,
  },
  // A worktree shares its branches, stashes and remotes with the user's checkout.
  { verdict: 'high', programs: /^git$/, args: (args) => !onlyReadsGit(args) },
  {
    verdict: 'high',
    programs: /^(rm|rmdir|del|curl|wget|ssh|scp|rsync|gh|docker|podman|kubectl|npx|pnpx|bunx|uvx|pipx)$/,
  },
  { verdict: 'high', programs: /^(apt|apt-get|dnf|yum|pacman|brew|winget|choco)$/ },
  {
    verdict: 'high',
    programs: /^(npm|pnpm|yarn|bun|pip[\d.]*|python[\d.]*|uv|poetry|cargo|go|gem|mvnw?|gradlew?)$/,
    args: installs,
  },
  // Unlike pnpm's and yarn's, it downloads a program that is not installed.
  { verdict: 'high', programs: /^npm$/, args: anyArg(/^exec$/) },
  { verdict: 'high', programs: /^yarn$/, args: (args) => args.length === 0 },
];

/** Programs that run the command in their arguments. */
const wrappers = /^(env|xargs|nohup|timeout|time|nice|setsid|stdbuf|command|busybox|find)$/;
/** A wrapper's own options are few. Looking no further keeps the cost linear. */
const MAX_WRAPPER_WORDS = 16;

function programName(program: string): string {
  return (program.split(/[/\\]/).at(-1) ?? '').toLowerCase().replace(/\.(exe|cmd|bat)$/, '');
}

function classifyAlone({ program, args }: Command): CommandClass {
  const name = programName(program);
  return rules.find((rule) => rule.programs.test(name) && (rule.args?.(args) ?? true))?.verdict ?? 'ordinary';
}

export function classifyCommand(command: Command): CommandClass {
  // A space before any slash is a whole command line given as the program.
  if (/^[^/\\\s]+\s/.test(command.program)) return 'shellString';
  const own = classifyAlone(command);
  if (own !== 'ordinary' || !wrappers.test(programName(command.program))) return own;
  const inner = command.args
    .slice(0, MAX_WRAPPER_WORDS)
    .map((program, index) => classifyAlone({ program, args: command.args.slice(index + 1) }));
  return inner.find((verdict) => verdict === 'shellString' || verdict === 'critical') ?? 'high';
}
