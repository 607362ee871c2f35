import { setTimeout as sleep } from 'node:timers/promises';
import { ForgeError, hasCode, toErrorData } from '@shared/errors';
import { resolveWorkspacePath } from '@shared/node/workspace-path';
import type { Peer } from '@shared/rpc/peer';
import {
  type CommandOutcome,
  type CommandRequest,
  type ExecHostProtocol,
  type JobStart,
  outputArtifact,
} from '@shared/workers/exec';
import { statOf } from '../files/entry';
import { artifactPath } from '../files/task-folder';
import { watchCommand } from '../in-place/commands';
import { confine, type Confined, sandboxFailure } from '../sandbox';
import { inTurn } from '../turns';
import { requireWorktree } from '../worktree/record';
import { beginCheck, endCheck, settleLastCheck } from '../worktree/snapshot';
import { CommandOutput } from './output';
import { runProcess } from './process';

/** Enough for a job without a port to fail on a wrong argument. */
const JOB_SETTLE_MS = 1500;
/** A development server may build the project before it listens. */
const JOB_LISTEN_MS = 30_000;
const JOB_POLL_MS = 50;

interface Running {
  request: CommandRequest;
  stop: AbortController;
  /** Both are set once it has a process. */
  started?: { confined: Confined; output: CommandOutput; at: number };
  ended?: Promise<CommandOutcome>;
}

/** By run id, every command from the moment it is asked for. */
const running = new Map<string, Running>();

async function resolveFolder(root: string, given: string): Promise<string> {
  const { absolute } = await resolveWorkspacePath(root, given);
  if ((await statOf(absolute))?.isDirectory()) return absolute;
  const detail = 'Give cwd as a folder relative to the project root, or leave it out.';
  throw new ForgeError('INVALID_INPUT', `There is no folder "${given}".`, { detail });
}

/**
 * In a worktree the next snapshot finds what a command wrote. In place, the returned function has to. There, what a
 * background job writes cannot be told from the user's own edits.
 */
async function prepare({ scope, isCheck, job }: CommandRequest): Promise<(() => Promise<string | undefined>) | void> {
  if (scope.worktree?.inPlace) return job ? undefined : watchCommand(scope, isCheck);
  await (isCheck ? beginCheck(scope) : settleLastCheck(scope));
}

async function runConfined(
  entry: Running,
  confined: Confined,
  file: string,
  broker: Peer<ExecHostProtocol>,
): Promise<CommandOutcome> {
  const { request } = entry;
  const { timeoutMs, sandbox, variables, job } = request;
  const { signal } = entry.stop;
  const output = new CommandOutput(file, Object.values(variables));
  const startedAt = performance.now();
  entry.started = { confined, output, at: startedAt };
  const ending = await runProcess({ command: request, launch: confined, timeoutMs, signal, output, broker });
  const durationMs = Math.round(performance.now() - startedAt);
  if (job) output.add(`\n[The job has ended. ${ending.error?.message ?? `Exit code ${ending.exitCode}.`}]\n`);
  output.close();
  const failedOutput = ending.exitCode === 0 || ending.error?.code === 'CANCELLED' ? '' : await output.read();
  const complaint = sandbox && ending.exitCode === 1 && /^bwrap: (.*)\n$/.exec(failedOutput)?.[1];
  return {
    ...(complaint ? { exitCode: null, error: toErrorData(sandboxFailure(complaint)) } : ending),
    durationMs,
    excerpt: output.excerpt(failedOutput),
    denials: await confined.findDenials(failedOutput),
  };
}

export async function runCommand(request: CommandRequest, broker: Peer<ExecHostProtocol>): Promise<CommandOutcome> {
  const { scope, runId, isCheck } = request;
  const { root } = requireWorktree(scope);
  const reached = [...running.values()].flatMap((other) => other.request.job?.port ?? []);
  const entry: Running = { request, stop: new AbortController() };
  running.set(runId, entry);
  try {
    const recordItsWrites = await inTurn(scope, () => prepare(request));
    const file = await artifactPath(scope, outputArtifact(runId));
    const confined = await confine(request, await resolveFolder(root, request.cwd), reached);
    for (const pid of confined.helpers) broker.notify('processStarted', { pid });
    let warning: string | undefined;
    entry.ended = runConfined(entry, confined, file, broker).finally(async () => {
      await confined.release();
      for (const pid of confined.helpers) broker.notify('processEnded', { pid });
      if (recordItsWrites) warning = await inTurn(scope, recordItsWrites);
    });
    const outcome = await entry.ended;
    return { ...outcome, warning };
  } catch (error) {
    if (!hasCode(error, 'PROCESS_START_FAILED', 'COMMAND_NOT_ALLOWED')) throw error;
    return { exitCode: null, error: toErrorData(error), durationMs: 0, excerpt: '', denials: [] };
  } finally {
    running.delete(runId);
    if (isCheck) endCheck(scope);
  }
}

export async function awaitJob(runId: string): Promise<JobStart | null> {
  for (let job = running.get(runId); job; job = running.get(runId)) {
    const { started, request } = job;
    const port = request.job?.port;
    if (started) {
      const listens = port ? await started.confined.serves(port) : false;
      const hasHadItsTime = performance.now() - started.at > (port ? JOB_LISTEN_MS : JOB_SETTLE_MS);
      if (listens || hasHadItsTime) return { listens, excerpt: started.output.excerpt() };
    }
    await sleep(JOB_POLL_MS);
  }
  return null;
}

/** All of them, or the one of `runId`. */
export async function stopCommands(runId?: string): Promise<void> {
  const chosen = [...running.values()].filter(({ request }) => runId === undefined || request.runId === runId);
  for (const { stop } of chosen) stop.abort();
  await Promise.allSettled(chosen.flatMap(({ ended }) => ended ?? []));
}
