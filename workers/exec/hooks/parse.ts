// Hooks as Claude Code, Codex and Cursor keep them.
import { clipEnd } from '@shared/domain/clip';
import { checkHookWords, compileMatcher, splitHookLine } from '@shared/domain/hook-rules';
import {
  DEFAULT_HOOK_SECONDS,
  formatHookWords,
  MAX_HOOK_LINE_LENGTH,
  MAX_HOOK_SECONDS,
  MAX_HOOKS,
} from '@shared/domain/hook-terms';
import type { HookDefinition } from '@shared/domain/hooks';
import { readJsonTree, withoutFence } from '@shared/domain/json-file';
import { isJsonObject, type JsonObject } from '@shared/domain/json-values';
import { ForgeError, toErrorData } from '@shared/errors';
import type { Node } from 'jsonc-parser';
import { fieldOf, plainName } from '../files/settings';

type Meaning = Partial<Pick<HookDefinition, 'event' | 'matcher' | 'after'>>;

const meanings = new Map<string, Meaning>([
  ['pretooluse', { event: 'PreToolUse' }],
  ['posttooluse', { event: 'PostToolUse', after: 'success' }],
  ['posttoolusefailure', { event: 'PostToolUse', after: 'failure' }],
  ['postedit', { event: 'PostEdit' }],
  ['taskend', { event: 'TaskEnd' }],
  ['stop', { event: 'TaskEnd', matcher: '' }],
  ['sessionend', { event: 'TaskEnd', matcher: '' }],
  ['beforeshellexecution', { event: 'PreToolUse', matcher: 'Bash' }],
  ['aftershellexecution', { event: 'PostToolUse', matcher: 'Bash' }],
  ['beforemcpexecution', { event: 'PreToolUse', matcher: '^mcp__' }],
  ['aftermcpexecution', { event: 'PostToolUse', matcher: '^mcp__' }],
  ['beforereadfile', { event: 'PreToolUse', matcher: 'Read' }],
  ['afterfileedit', { event: 'PostEdit', matcher: '' }],
]);
const MAX_MATCHER_LENGTH = 500;

const listOf = (value: unknown): unknown[] => [value ?? []].flat();
const textOf = (value: unknown): string => listOf(value).map(String).join('|').trim();

export function broken(name: string, cause: string): ForgeError {
  const detail = 'It should be JSON with "hooks", as in Claude Code\'s settings.';
  return new ForgeError('INVALID_INPUT', `${name} cannot be read: ${cause}.`, { detail });
}

function wordsOf(entry: unknown): string[] {
  const type = textOf(fieldOf(entry, 'type')).toLowerCase() || 'command';
  if (type !== 'command')
    throw new ForgeError('INVALID_INPUT', `Only commands run as hooks, and this one is of the type "${type}".`);
  const command = typeof entry === 'string' ? entry : (fieldOf(entry, 'command') ?? '');
  const args = fieldOf(entry, 'args');
  if (typeof command === 'string' && !args) return splitHookLine(command);
  return checkHookWords([...listOf(command), ...listOf(args)].map(String));
}

function readHook(eventName: string, group: unknown, entry: unknown): HookDefinition {
  const meaning = meanings.get(plainName(eventName));
  const setting = (name: string): string =>
    clipEnd(textOf(fieldOf(entry, name) ?? fieldOf(group, name)), MAX_MATCHER_LENGTH);
  const matcher = meaning?.matcher ?? setting('matcher');
  // People write a permission rule where the matcher goes.
  const isRule = /^[A-Z]\w+\(.*\)$/.test(matcher) && !matcher.includes('|');
  const seconds = Number(setting('timeout'));
  const written = typeof entry === 'string' ? entry : setting('command') || setting('prompt') || setting('url');
  const hook: HookDefinition = {
    event: meaning?.event ?? null,
    matcher: isRule || matcher === '*' ? '' : matcher,
    paths: setting('paths'),
    condition: isRule ? matcher : setting('if'),
    after: meaning?.after ?? 'any',
    command: clipEnd(written, MAX_HOOK_LINE_LENGTH),
    words: [],
    timeoutSeconds: seconds > 0 ? Math.min(seconds, MAX_HOOK_SECONDS) : DEFAULT_HOOK_SECONDS,
    problem: null,
  };
  try {
    if (!meaning) throw new ForgeError('INVALID_INPUT', `ForgePilot has no event "${clipEnd(eventName, 100)}".`);
    compileMatcher(hook.matcher);
    const words = wordsOf(entry);
    const after = hook.after === 'success' && words.includes('{ok}') ? 'any' : hook.after;
    // Not thrown: its words are part of the id under which the user's switch for it is stored.
    const problem = JSON.stringify([hook, words]).includes('\ufffd') ? 'Some of its text is not saved as UTF-8.' : null;
    return { ...hook, words, after, command: formatHookWords(words), problem };
  } catch (error) {
    const { message, detail } = toErrorData(error);
    return { ...hook, problem: `${message} ${detail}`.trim() };
  }
}

/** From a document that is parsed already: `{"hooks": {EVENT: […]}}`, or the events alone. */
export function hooksIn(document: unknown, name: string): HookDefinition[] {
  if (!isJsonObject(document)) throw broken(name, 'it is not a JSON object');
  const isBare = Object.keys(document).some((key) => meanings.has(plainName(key)));
  const events = fieldOf(document, 'hooks') ?? (isBare ? document : {});
  if (Array.isArray(events) && events.length === 0) return [];
  if (!isJsonObject(events)) throw broken(name, 'its hooks are not listed by event');
  const hooks = Object.entries(events)
    .filter(([eventName, groups]) => meanings.has(plainName(eventName)) || Array.isArray(groups))
    .flatMap(([eventName, groups]) =>
      listOf(groups).flatMap((group) =>
        listOf(fieldOf(group, 'hooks') ?? group).map((entry) => readHook(eventName, group, entry)),
      ),
    );
  if (hooks.length > MAX_HOOKS) throw broken(name, `it has more than ${MAX_HOOKS} hooks`);
  return hooks;
}

/** Lists are joined, and so are objects. A value of another kind replaces those before it. */
function joined(values: unknown[]): unknown {
  const last = values.at(-1);
  const isAlike = Array.isArray(last) ? Array.isArray : isJsonObject;
  const alike = values.slice(values.findLastIndex((value) => !isAlike(value)) + 1);
  if (alike.length < 2) return last;
  return Array.isArray(last) ? alike.flat() : gather((alike as JsonObject[]).flatMap(Object.entries));
}

function gather(entries: [string, unknown][]): JsonObject {
  const byKey = [...Map.groupBy(entries, ([key]) => key)];
  return Object.fromEntries(byKey.map(([key, repeats]) => [key, joined(repeats.map(([, value]) => value))]));
}

/** Where a pasted snippet repeats a field, JSON would keep the later alone, and a guard would be lost in silence. */
function valueOf({ type, value, children = [] }: Node): unknown {
  if (type === 'array') return children.map(valueOf);
  if (type !== 'object') return value;
  return gather(children.map(({ children: [key, field] = [] }) => [String(key?.value), field && valueOf(field)]));
}

/** A hook that cannot run comes back with its `problem`. A file that cannot be read at all is thrown, under `name`. */
export function parseHooks(given: string, name: string): HookDefinition[] {
  const { tree, fault } = readJsonTree(withoutFence(given), true);
  if (fault) throw broken(name, `line ${fault.line} is not JSON (${fault.code})`);
  return tree ? hooksIn(valueOf(tree), name) : [];
}
