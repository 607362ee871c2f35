import path from 'node:path';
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
  const paths = (patch?.changes ?? [])
    .map((change) => change.path)
    .filter((file) => path.posix.basename(file) === 'package.json');
  if (!patch || paths.length === 0) return [];
  return run.exec.call('changedScripts', {
    scope: execScope(run, record),
    baseTree: patch.baseTree,
    tree: patch.tree,
    paths,
  });
}
