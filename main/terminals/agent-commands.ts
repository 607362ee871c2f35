import type { AgentCommand } from '@shared/api/terminals';
import { outputArtifact } from '@shared/workers/exec';
import { In, IsNull } from 'typeorm';
import type { CommandRunRow } from '../checks/tables';
import type { Tables } from '../store/store';

/** More tabs than this are no help. A task's Output panel has all of its commands. */
const MAX_COMMANDS = 30;
const MAX_TASKS = 10;
/** With `MAX_COMMANDS`, it keeps the reply under 64 KB. */
const MAX_COMMAND_LENGTH = 500;

function progressOf({ durationMs, exitCode, errorCode }: CommandRunRow): AgentCommand['progress'] {
  if (durationMs === null) return 'running';
  if (errorCode === 'CANCELLED') return 'stopped';
  return exitCode === 0 && errorCode === null ? 'passed' : 'failed';
}

export async function listAgentCommands(
  { tasks, commandRuns }: Tables,
  where: { projectId: string; id?: string },
): Promise<AgentCommand[]> {
  const latest = await tasks.find(where, { order: { updatedAt: 'DESC' }, take: MAX_TASKS });
  const titles = new Map(latest.map(({ id, title }) => [id, title]));
  const taskId = In([...titles.keys()]);
  const newest = { order: { startedAt: 'DESC', number: 'DESC' }, take: MAX_COMMANDS } as const;
  // A server that runs in the background keeps its tab, however many commands came after it.
  const running = await commandRuns.find({ taskId, durationMs: IsNull() }, newest);
  const recent = await commandRuns.find({ taskId }, newest);
  const runs = [...running, ...recent.filter(({ durationMs }) => durationMs !== null)].slice(0, MAX_COMMANDS);
  return runs
    .sort((one, other) => other.startedAt.localeCompare(one.startedAt))
    .map((run) => ({
      taskId: run.taskId,
      taskTitle: titles.get(run.taskId) ?? '',
      command: run.command.slice(0, MAX_COMMAND_LENGTH),
      output: outputArtifact(String(run.number)),
      startedAt: run.startedAt,
      progress: progressOf(run),
      exitCode: run.exitCode,
      durationMs: run.durationMs,
    }));
}
