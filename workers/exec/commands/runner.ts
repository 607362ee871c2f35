import { ForgeError } from '@shared/errors';
import { resolveWorkspacePath } from '@shared/node/workspace-path';
import type { Params, Peer } from '@shared/rpc/peer';
import { type CommandOutcome, type ExecHostProtocol, type ExecProtocol, outputArtifact } from '@shared/workers/exec';
import { statOf } from '../files/entry';
import { artifactPath } from '../files/task-folder';
import { watchCommand } from '../in-place/commands';
import { inTurn } from '../turns';
import { requireWorktree } from '../worktree/record';
import { beginCheck, endCheck, settleLastCheck } from '../worktree/snapshot';
import { commandEnvironment } from './environment';
import { CommandOutput } from './output';
import { runProcess } from './process';

type Request = Params<ExecProtocol, 'runCommand'>;

/** Every command from the moment it is asked for, with its process once it has one. */
const running = new Map<AbortController, Promise<unknown> | null>();

async function resolveFolder(root: string, given: string): Promise<string> {
  const { absolute } = await resolveWorkspacePath(root, given);
  if ((await statOf(absolute))?.isDirectory()) return absolute;
  const detail = 'Give cwd as a folder relative to the project root, or leave it out.';
  throw new ForgeError('INVALID_INPUT', `There is no folder "${given}".`, { detail });
}

/** In a worktree the next snapshot finds what a command wrote. In place, the returned function has to. */
async function prepare({ scope, isCheck }: Request): Promise<(() => Promise<void>) | void> {
  if (scope.worktree?.inPlace) return watchCommand(scope, isCheck);
  await (isCheck ? beginCheck(scope) : settleLastCheck(scope));
}

export async function runCommand(request: Request, broker: Peer<ExecHostProtocol>): Promise<CommandOutcome> {
  const { scope, program, args, timeoutMs, isCheck } = request;
  const { root } = requireWorktree(scope);
  const stop = new AbortController();
  running.set(stop, null);
  try {
    const recordItsWrites = await inTurn(scope, () => prepare(request));
    const cwd = await resolveFolder(root, request.cwd);
    const env = await commandEnvironment(scope.env, root, cwd);
    const output = new CommandOutput(await artifactPath(scope, outputArtifact(request.runId)));
    const startedAt = performance.now();
    const ending = runProcess({ program, args, cwd, env, timeoutMs, signal: stop.signal, output, broker }).finally(() =>
      output.close(),
    );
    const recorded = ending.finally(() => recordItsWrites && inTurn(scope, recordItsWrites));
    running.set(stop, recorded);
    return { ...(await recorded), durationMs: Math.round(performance.now() - startedAt), excerpt: output.excerpt() };
  } finally {
    running.delete(stop);
    if (isCheck) endCheck(scope);
  }
}

export async function stopCommands(): Promise<void> {
  for (const stop of running.keys()) stop.abort();
  await Promise.allSettled([...running.values()].filter((ending) => ending !== null));
}
