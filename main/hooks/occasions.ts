// A call in the terms that hooks know, which are Claude Code's as well as ours.
import path from 'node:path';
import { type Command, formatCommand } from '@shared/domain/command-line';
import { compileMatcher } from '@shared/domain/hook-rules';
import type { HookDefinition } from '@shared/domain/hooks';
import type { Check } from '@shared/domain/project';
import { findTool } from '@shared/tools';
import { type FilePatch, parsePatch } from '@shared/tools/patch';
import picomatch from 'picomatch';
import { classifyCommand } from '../gate/commands/classify';

type Fields = Record<string, unknown>;

/** One thing that a call does. A patch of several files, or a run of several checks, is one for each. */
export interface Occasion {
  /** Ours. */
  tool: string;
  /** Other tools' names for it. The first that a hook's matcher fits is its `tool_name`. */
  aliases: string[];
  fields: Fields;
  /** Relative to the project. */
  path?: string;
  command?: Command;
  /** What becomes of the file. */
  edit?: 'written' | 'removed';
}

export interface HookedCall {
  name: string;
  args: Fields;
  mcp?: { server: string; tool: string };
}

export const editNames = ['Edit', 'MultiEdit'];
/** Claude Code has no tool that moves or deletes, and a guard of files must still hear of it. */
const anyWrite = [...editNames, 'Write'];
const shell = ['Bash', 'Shell'];
const aliases = new Map([
  ['read_file', ['Read']],
  ['list_directory', ['LS', 'Glob']],
  ['search_text', ['Grep']],
  ['search_symbols', ['Grep']],
  ['find_references', ['Grep']],
  ['web_search', ['WebSearch']],
  ['research', ['Task', 'Agent']],
  ['load_skill', ['Skill']],
]);

function replacement(before: unknown, after: unknown): Fields {
  const texts = { old_string: before, new_string: after };
  return { ...texts, content: after, edits: [texts] };
}

function ofPatch(tool: string, { from, to, hunks }: FilePatch): Occasion[] {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const without = (marker: string): string =>
    lines.flatMap((line) => (line.marker === marker ? [] : line.text)).join('\n');
  const fields = replacement(without('+'), without('-'));
  const occasions: Occasion[] = [];
  if (from !== null && from !== to) occasions.push({ tool, aliases: anyWrite, fields, path: from, edit: 'removed' });
  const names = from === null ? ['Write'] : from === to ? editNames : anyWrite;
  if (to !== null) occasions.push({ tool, aliases: names, fields, path: to, edit: 'written' });
  return occasions;
}

/** Claude Code writes "_" for other characters, and calls our `kit.sums` `plugin_kit_sums`. */
function mcpNames({ server, tool }: NonNullable<HookedCall['mcp']>): string[] {
  const plain = `${server}__${tool}`.replace(/[^\w-]/g, '_');
  const names = [`${server}__${tool}`, plain, ...(server.includes('.') ? [`plugin_${plain}`] : [])];
  return [...new Set(names)].map((name) => `mcp__${name}`);
}

export function occasionsOf({ name: tool, args, mcp }: HookedCall, checks: Check[]): Occasion[] {
  const ofFile = (file: unknown, edit: Occasion['edit'], fields: Fields = {}, names = anyWrite): Occasion => ({
    ...{ tool, aliases: names, edit, path: String(file) },
    fields: { ...args, ...fields },
  });
  const ofCommand = (command: Command): Occasion => ({
    ...{ tool, aliases: shell, command },
    fields: { ...args, command: formatCommand(command), description: args.reason },
  });
  if (mcp) return [{ tool, aliases: mcpNames(mcp), fields: args }];
  switch (tool) {
    case 'create_file':
      return [ofFile(args.path, 'written', replacement('', args.content), ['Write'])];
    case 'edit_file':
      return [
        ofFile(
          args.path,
          'written',
          { ...replacement(args.oldText, args.newText), replace_all: args.replaceAll },
          editNames,
        ),
      ];
    case 'apply_patch':
      return parsePatch(String(args.patch)).flatMap((file) => ofPatch(tool, file));
    case 'rename_file':
      return [ofFile(args.from, 'removed'), ofFile(args.to, 'written')];
    case 'delete_file':
      return [ofFile(args.path, 'removed', {}, [...anyWrite, 'Delete'])];
    // A formatter would spoil what has just been put back.
    case 'restore_file':
      return [ofFile(args.path, 'removed')];
    case 'run_command':
      return [ofCommand({ program: String(args.program), args: args.args as string[] })];
    case 'run_check':
      return checks.filter(({ kind }) => kind === args.kind).map(ofCommand);
    // As it is sent, or a host in capitals or escapes would slip past a guard.
    case 'web_fetch':
      return [{ tool, aliases: ['WebFetch'], fields: { ...args, url: URL.parse(String(args.url))?.href ?? args.url } }];
    default: {
      const names = aliases.get(tool) ?? [];
      const fields = names.includes('Grep') ? { ...args, pattern: args.query ?? args.symbol } : args;
      const readsPath = typeof args.path === 'string' && findTool(tool)?.effects(args)[0]?.kind === 'read';
      return [{ tool, aliases: names, fields, ...(readsPath && { path: String(args.path) || '.' }) }];
    }
  }
}

function fitsPath(glob: string, file: string | undefined): boolean {
  const pattern = glob.replace(/^\.?\//, '');
  if (file === undefined) return false;
  const options = { dot: true, nocase: true };
  if (picomatch(pattern || '**', { ...options, basename: !pattern.includes('/') })(file)) return true;
  // A folder stands for all that is in it, as in .gitignore.
  const folder = pattern.replace(/\/$/, '');
  const isAnywhere = pattern === glob && !folder.includes('/');
  return !/^!|\*$/.test(pattern) && picomatch(`${isAnywhere ? '**/' : ''}${folder}/**`, options)(file);
}

function fitsDomain(pattern: string, url: unknown): boolean {
  const domain = /^domain:(?:\*\.)?([a-z\d.-]+)$/i.exec(pattern)?.[1]?.toLowerCase();
  const host = URL.parse(String(url))?.hostname.replace(/\.$/, '');
  return !domain || !host || `.${host}`.endsWith(`.${domain}`);
}

/** `*` stands for any text. */
function fitsLine(pattern: string, line: string): boolean {
  const [first = '', ...others] = pattern.replace(/:\*$/, ' *').split('*');
  const last = others.pop();
  if (last === undefined) return line === first;
  let at = line.startsWith(first) ? first.length : -1;
  for (const part of others) {
    const found = at < 0 ? -1 : line.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && line.slice(at).endsWith(last);
}

/** A condition that is not understood holds, so that a guard runs too often and never too seldom. */
function fitsCondition(condition: string, { tool, aliases: names, command, fields, path: file }: Occasion): boolean {
  const [, name, pattern] = /^(\w+)(?:\(([^()]*)\))?$/.exec(condition) ?? [];
  if (!name) return true;
  if (![tool, ...names].some((known) => known.toLowerCase() === name.toLowerCase())) return false;
  if (!pattern || /^(~|\/\/)/.test(pattern)) return true;
  if (tool === 'web_fetch') return fitsDomain(pattern, fields.url);
  if (!command) return file === undefined || fitsPath(pattern, file);
  return [command, ...classifyCommand(command).layers]
    .flatMap(({ program, args }) => [program, path.basename(program)].map((first) => [first, ...args].join(' ')))
    .some((line) => fitsLine(pattern, line) || fitsLine(pattern, `${line} `));
}

/** The name under which the hook knows this occasion; undefined where it is not for this hook. */
export function matchedName(hook: HookDefinition, occasion: Occasion): string | undefined {
  const names = [...occasion.aliases, occasion.tool];
  // Text in a legacy encoding would never fit, and the guard would let everything pass.
  if ([hook.paths, hook.condition, hook.matcher].some((text) => text.includes('\ufffd'))) return names[0];
  if (hook.paths && !hook.paths.split('|').some((glob) => fitsPath(glob, occasion.path))) return undefined;
  if (!fitsCondition(hook.condition, occasion)) return undefined;
  try {
    const matcher = compileMatcher(hook.matcher);
    return names.find((name) => matcher.test(name));
  } catch {
    // Nobody can tell what it was meant to guard.
    return names[0];
  }
}
