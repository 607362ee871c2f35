import { hash } from 'node:crypto';
import path from 'node:path';
import type { Command } from '@shared/domain/command-line';
import type { ChangedScript } from '@shared/domain/task';
import type { Effect } from '@shared/tools/define';
import { classifyCommand, programName } from '../gate/commands/classify';
import { recordChanges } from '../tasks/changes';
import { type CallerContext, execScope } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';

const scriptRunners = /^(npm|pnpm|yarn|bun|turbo|nx|lerna|npm-run-all|run-[sp])$/;

function runsScripts(effect: Effect, { row }: TaskRecord): boolean {
  const checks = effect.kind === 'check' ? row.options.checks.filter(({ kind }) => kind === effect.check) : [];
  return (effect.kind === 'command' ? [effect] : checks)
    .flatMap((command) => classifyCommand(command).layers)
    .some(({ program, args }) => scriptRunners.test(programName(program)) || args.includes('--run'));
}

export function manifestsOf({ patch }: Pick<TaskRecord, 'patch'>): string[] {
  return (patch?.changes ?? [])
    .map((change) => change.path)
    .filter((file) => path.posix.basename(file) === 'package.json');
}

export function digestOf(scripts: ChangedScript[]): string {
  return hash('sha256', JSON.stringify(scripts));
}

/** A part of a team starts from files that other parts have written, so its own patch does not show all that a model changed. */
async function changedInTeam(
  run: CallerContext,
  record: TaskRecord,
  trees: string[],
  own: string[],
): Promise<ChangedScript[] | null> {
  const { startsFrom } = record.row.options;
  const inherited = startsFrom?.predecessors.flatMap(({ manifests }) => manifests) ?? [];
  if (!startsFrom || inherited.length === 0) return null;
  const paths = [...new Set([...inherited, ...own])].sort();
  const request = { scope: execScope(run, record), baseTree: startsFrom.base.tree, paths };
  const scripts = (
    await Promise.all(trees.map((tree) => run.exec.call('changedScripts', { ...request, tree })))
  ).flat();
  return [...new Map(scripts.map((script) => [JSON.stringify(script), script])).values()];
}

/** For the set-up command, which cannot ask: whether on `tree` it might run scripts of other parts that nobody has approved. */
export async function meetsUnapprovedScripts(
  run: CallerContext,
  record: TaskRecord,
  command: Command,
  tree: string,
): Promise<boolean> {
  if (!runsScripts({ kind: 'command', ...command, cwd: '.' }, record)) return false;
  const scripts = await changedInTeam(run, record, [tree], []);
  if (!scripts?.length) return false;
  return !record.row.permits.some(({ action, subject }) => action === 'scripts' && subject === digestOf(scripts));
}

/**
 * A command that would ask can be put into a script and run as "npm test". Scripts call each other, across packages too,
 * so every changed one counts, whichever is named.
 */
export async function changedScriptsFor(
  run: CallerContext,
  record: TaskRecord,
  effects: Effect[],
): Promise<ChangedScript[]> {
  if (!record.row.worktree || !effects.some((effect) => runsScripts(effect, record))) return [];
  await recordChanges(run);
  const { patch } = await run.ledger.read(run.ref);
  if (!patch) return [];
  const { baseTree, tree } = patch;
  const paths = manifestsOf({ patch });
  // Its base too, since a check that fails is run again on that.
  const inTeam = await changedInTeam(run, record, [baseTree, tree], paths);
  if (inTeam || paths.length === 0) return inTeam ?? [];
  return run.exec.call('changedScripts', { scope: execScope(run, record), baseTree, tree, paths });
}
