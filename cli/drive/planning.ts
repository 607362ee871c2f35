import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import type { Invocation } from '../invocation';
import { onInterrupt } from '../terminal/interrupt';
import { print } from '../terminal/output';
import { describeHeading } from '../views/task';
import { askInPlace } from './ask';
import { Progress } from './progress';
import { TaskWatch } from './watch';

/** Follows a new task until its plan waits, or until it stops short of that. On a terminal it asks the planner's questions. */
export async function driveToPlan(invocation: Invocation, first: Task): Promise<Task> {
  const broker = await invocation.broker();
  const progress = new Progress();
  if (!invocation.json) print(`${describeHeading(first)}\n`);
  const watch = await TaskWatch.start(invocation, first, 0, invocation.json ? { event() {}, delta() {} } : progress);
  for (;;) {
    // It may have stopped by itself in the meantime, which is as good.
    const stopListening = onInterrupt(() => void broker.call('tasks.pause', { taskId: first.id }).catch(() => {}));
    const task = await watch.until(({ status }) => !isRunning(status)).finally(stopListening);
    progress.endReply();
    if (!invocation.interactive || !task.waitingFor || task.waitingFor.kind === 'plan') return task;
    const decided = await askInPlace(broker, task, watch.changed);
    if (!decided) return watch.task;
    watch.update(decided);
  }
}
