import type { Command } from 'commander';
import { findBroker, type RunningBroker, stopBroker } from '@shared/node/broker-client';
import { action, type Invocation } from '../invocation';
import { dim, table } from '../terminal/text';
import { shortId } from '../views/next-steps';

const NOT_RUNNING = 'The broker is not running.';

function describeProcesses({ info, workers }: RunningBroker): string {
  return table([
    ['PROCESS', 'PID', ''].map(dim),
    ['broker', String(info.pid), `${info.host}, version ${info.build.version}`],
    ...workers.map(({ kind, pid, taskId }) => [kind, String(pid), taskId ? `task ${shortId({ id: taskId })}` : '']),
  ]);
}

async function status(invocation: Invocation): Promise<void> {
  const running = await findBroker(invocation.dataFolder);
  running?.peer.close();
  invocation.report({ broker: running?.info ?? null, workers: running?.workers ?? [] }, () =>
    running ? describeProcesses(running) : NOT_RUNNING,
  );
}

async function stop(invocation: Invocation): Promise<void> {
  const running = await findBroker(invocation.dataFolder);
  if (running) await stopBroker(running.peer).finally(running.peer.close);
  invocation.report({ stopped: running !== null }, () => (running ? 'The broker has stopped.' : NOT_RUNNING));
}

export function addBrokerCommands(program: Command): void {
  program.command('status').description("list the broker's processes; starts none").action(action(status));
  program.command('stop').description('stop the broker; its tasks can be resumed').action(action(stop));
}
