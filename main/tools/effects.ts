import { lstat } from 'node:fs/promises';
import path from 'node:path';
import { formatCommand } from '@shared/domain/command-line';
import { hasCode } from '@shared/errors';
import { resolveWorkspaceEntry, resolveWorkspacePath } from '@shared/node/workspace-path';
import type { Effect } from '@shared/tools/define';
import type { Operand, ResolvedEffect } from '../gate/facts';

/** Each costs a look at the disk. Further ones count as leading outside, and so ask. */
const MAX_OPERANDS = 200;

export function describeEffects(effects: Effect[]): string {
  const words = effects.flatMap((effect) => {
    if ('path' in effect) return effect.path;
    if (effect.kind === 'check') return effect.check;
    if (effect.kind === 'mcp') return effect.name;
    if (effect.kind === 'fetch') return effect.url;
    if (effect.kind === 'search') return effect.query;
    if (effect.kind !== 'command') return [];
    return effect.cwd === '.' ? formatCommand(effect) : `${formatCommand(effect)} (in ${effect.cwd})`;
  });
  return words.join(', ');
}

/** The ways in which an argument can name a file: as it is, after "--option=", after "-f", or as in "HEAD:file". */
function possiblePaths(arg: string): string[] {
  if (arg.startsWith('--')) return arg.includes('=') ? [arg.slice(arg.indexOf('=') + 1)] : [];
  if (arg.startsWith('-')) return /[./]/.test(arg) ? [arg.replace(/^-[a-zA-Z]+/, '')] : [];
  return arg.includes(':') ? [arg, arg.slice(arg.lastIndexOf(':') + 1)] : [arg];
}

async function resolveOperand(root: string, cwd: string, given: string): Promise<string | null> {
  try {
    // Not joined, which would drop a "link/.." that the program follows.
    if (given.split(/[/\\]/).some((part, index, parts) => part === '..' && index > 0 && parts[index - 1] !== '..'))
      return null;
    return (await resolveWorkspacePath(root, path.resolve(root, cwd, given))).relative;
  } catch (error) {
    return hasCode(error, 'ENAMETOOLONG') ? '.' : null;
  }
}

function lacksEntry(file: string): Promise<boolean> {
  return lstat(file).then(
    () => false,
    (error: unknown) => hasCode(error, 'ENOENT', 'ENOTDIR'),
  );
}

/** Outside the project, only the top folder is looked at: enough for "/api/users", and true for any process. */
async function isMissing(root: string, resolved: string | null, given: string): Promise<boolean> {
  if (resolved !== null) return lacksEntry(path.join(root, resolved));
  const top = /^\/+[^/]+/.exec(given)?.[0];
  return top !== undefined && process.platform !== 'win32' && lacksEntry(top);
}

function resolveOperands(root: string, cwd: string, args: string[]): Promise<Operand[]> {
  const candidates = args.flatMap((arg, index) => possiblePaths(arg).map((given) => ({ index, given })));
  return Promise.all(
    candidates.map(async ({ index, given }, count) => {
      if (count >= MAX_OPERANDS) return { index, path: null };
      const resolved = await resolveOperand(root, cwd, given);
      return { index, path: resolved, isMissing: await isMissing(root, resolved, given) };
    }),
  );
}

/** Follows links, so that the gate judges what would really be touched. */
export async function resolveEffect(
  root: string,
  effect: Effect,
): Promise<Exclude<ResolvedEffect, { kind: 'scripts' }>> {
  if (effect.kind === 'command') {
    const cwd = (await resolveWorkspacePath(root, effect.cwd)).relative;
    return { ...effect, cwd, operands: await resolveOperands(root, cwd, effect.args) };
  }
  if (!('path' in effect)) return effect;
  const resolve = effect.onEntry ? resolveWorkspaceEntry : resolveWorkspacePath;
  return { ...effect, path: (await resolve(root, effect.path)).relative };
}
