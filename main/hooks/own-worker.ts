import { randomUUID } from 'node:crypto';
import type { TaskContext, TaskServices } from '../tasks/context';

const keys = new Set<string>();

/** For hooks outside a task's drive. A worker's sandbox has one temporary folder, which tasks must not share. */
export async function withOwnWorker<Value>(
  { supervisor }: TaskServices,
  use: (exec: TaskContext['exec']) => Promise<Value>,
): Promise<Value> {
  const key = `hook-${randomUUID()}`;
  keys.add(key);
  try {
    return await use(supervisor.exec(key));
  } finally {
    keys.delete(key);
    await supervisor.release(key);
  }
}

export async function stopOwnWorkers({ supervisor }: TaskServices): Promise<void> {
  await Promise.all([...keys].map((key) => supervisor.stopWorker('exec', key)));
}
