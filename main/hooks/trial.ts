import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import type { Caller } from '@shared/domain/caller';
import { parseCommandLine } from '@shared/domain/command-line';
import type { HookResult } from '@shared/domain/hooks';
import type { Project } from '@shared/domain/project';
import { resolveWorkspacePath } from '@shared/node/workspace-path';
import { bareScope, type TaskServices } from '../tasks/context';
import { matchedName, type Occasion, occasionsOf } from './occasions';
import { withOwnWorker } from './own-worker';
import { fire } from './run-hook';
import type { KnownHook } from './saved';
import { endOccasion } from './task-end';

interface Sample {
  tool?: string;
  path?: string;
  command?: string;
}

const ourNames = new Map([
  ['bash', 'run_command'],
  ['edit', 'edit_file'],
  ['write', 'create_file'],
  ['read', 'read_file'],
]);

/** Where no tool is named, it is the first everyday one that the hook is for. */
async function sampleOccasion(hook: KnownHook, project: Project, sample: Sample): Promise<Occasion> {
  if (hook.event === 'TaskEnd') return endOccasion('awaitingPatchApproval');
  const { relative } = await resolveWorkspacePath(project.path, sample.path || 'README.md');
  const argumentsOf = (name: string): Record<string, unknown> => {
    if (name === 'run_command') return { ...parseCommandLine(sample.command || 'git status') };
    return {
      path: relative,
      ...(name === 'edit_file' && { oldText: '', newText: '' }),
      ...(name === 'create_file' && { content: '' }),
    };
  };
  const isForFiles = hook.event === 'PostEdit' || (sample.path && !sample.command);
  const usual = [...ourNames.values()].slice(isForFiles ? 1 : 0, !isForFiles && sample.command ? 1 : undefined);
  const names = sample.tool ? [ourNames.get(sample.tool.toLowerCase()) ?? sample.tool] : usual;
  const occasions = names.flatMap((name): Occasion[] =>
    ['apply_patch', 'rename_file', 'run_check'].includes(name)
      ? [{ tool: name, aliases: [], fields: {}, path: relative }]
      : occasionsOf({ name, args: argumentsOf(name) }, []),
  );
  return occasions.find((occasion) => matchedName(hook, occasion)) ?? (occasions[0] as Occasion);
}

export async function tryHook(
  services: TaskServices,
  caller: Caller,
  project: Project,
  hook: KnownHook,
  sample: Sample,
): Promise<HookResult & { matches: boolean; input: string }> {
  const occasion = await sampleOccasion(hook, project, sample);
  const ref = { tenant: caller.identity.tenant, id: randomUUID() };
  const { commandEnv } = caller;
  const scope = bareScope(services.dataFolder, caller, project, ref.id);
  const result =
    hook.event === 'PreToolUse'
      ? undefined
      : { ok: true, text: '', status: hook.event === 'TaskEnd' ? occasion.aliases[0] : undefined };
  const { change, ...fired } = await withOwnWorker(services, (exec) =>
    fire(
      {
        ...{ context: { ...services, ref, caller, commandEnv, exec }, project, scope, taskId: null },
        ...{ mayWrite: false, frozenFiles: [], changedInPlace: () => Promise.resolve([]) },
      },
      { hook, occasion: { ...occasion, edit: undefined }, callId: null, result },
    ),
  ).finally(() => rm(scope.folders.task, { recursive: true, force: true }));
  return { ...fired, matches: matchedName(hook, occasion) !== undefined };
}
