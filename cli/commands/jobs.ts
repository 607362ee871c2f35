import type { Command } from 'commander';
import type { Job } from '@shared/domain/sandbox';
import { action, type Invocation } from '../invocation';
import { dim, duration, oneLine, table } from '../terminal/text';
import { shortId } from '../views/next-steps';
import { TASK_ID_HELP } from './options';

function describeJobs(jobs: Job[]): string {
  if (jobs.length === 0) return 'No background job is running.';
  const rows = jobs.map(({ taskId, id, port, startedAt, command }) => [
    shortId({ id: taskId }),
    id,
    String(port ?? ''),
    duration(Date.now() - Date.parse(startedAt)),
    oneLine(command),
  ]);
  return table([['TASK', 'JOB', 'PORT', 'RUNNING', 'COMMAND'].map(dim), ...rows]);
}

async function list(invocation: Invocation, taskId?: string): Promise<void> {
  const jobs = await (await invocation.broker()).call('sandbox.jobs', { taskId });
  invocation.report({ jobs }, () => describeJobs(jobs));
}

async function stop(invocation: Invocation, taskId: string, id: string): Promise<void> {
  const stopped = await (await invocation.broker()).call('sandbox.stopJob', { taskId, id });
  invocation.report({ stopped }, () => `Stopped: ${oneLine(stopped.command)}`);
}

export function addJobCommands(program: Command): void {
  const jobs = program.command('jobs').description('see and stop the servers that tasks run in the background');
  jobs
    .command('list', { isDefault: true })
    .description("print the running jobs, or one task's")
    .argument('[id]', TASK_ID_HELP)
    .action(action(list));
  jobs
    .command('stop')
    .description('end a job with all its processes')
    .argument('<id>', TASK_ID_HELP)
    .argument('<job>', "the job's number")
    .action(action(stop));
}
