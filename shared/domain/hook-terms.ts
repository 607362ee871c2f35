// Apart from the schemas, so that thin clients can use them without typebox.
import { formatCommand } from './command-line';

export const hookEvents = ['PreToolUse', 'PostToolUse', 'PostEdit', 'TaskEnd'] as const;
export type HookEvent = (typeof hookEvents)[number];

/** An argument that is `{path}`, and nothing else, is replaced by that value. */
export const hookValues = ['cwd', 'tool', 'path', 'runId', 'ok'] as const;
export type HookValue = (typeof hookValues)[number];

export const hookSources = ['user', 'project', 'repository', 'plugin'] as const;

/** `asked` is a guard's demand for the user's approval, and `failed` any other hook's objection or breakdown. */
export const hookOutcomes = ['passed', 'blocked', 'asked', 'failed'] as const;
export type HookOutcome = (typeof hookOutcomes)[number];

export const DEFAULT_HOOK_SECONDS = 60;
export const MAX_HOOK_SECONDS = 600;
export const MAX_HOOKS = 100;
export const MAX_HOOK_LINE_LENGTH = 2000;

/** A repository's files, as ForgePilot, Claude Code, Codex and Cursor name them. */
export const repositoryHookFiles = [
  '.forgepilot/hooks.json',
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.codex/hooks.json',
  '.cursor/hooks.json',
];

/** The line that `splitHookLine` reads back as the same words. */
export function formatHookWords(words: string[]): string {
  const isPlain = (word: string): boolean => /^(\$?\{\w+\}|[\p{L}\p{N}_@%+=:,./-])+$/u.test(word);
  return words.map((word) => (isPlain(word) ? word : formatCommand({ program: word, args: [] }))).join(' ');
}
