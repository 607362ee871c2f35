import { findTool, type ToolsOf } from '@shared/tools';
import { taskScope } from '../search/scope';
import { type TaskRun, unlessStopped } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { shownScope } from '../tasks/shown';

/** For the engine's own reads too, such as the project summary that opens a conversation. */
export async function runInWorker(
  run: TaskRun,
  record: TaskRecord,
  name: ToolsOf<'indexer' | 'exec'>,
  args: unknown,
): Promise<string> {
  if (findTool(name)?.home === 'exec') {
    const scope = await shownScope(run, record);
    run.signal.throwIfAborted();
    return run.exec.call('runTool', { scope, name: name as ToolsOf<'exec'>, args });
  }
  const params = {
    scope: await taskScope(run, run.caller, record.row, 'task'),
    name: name as ToolsOf<'indexer'>,
    args,
  };
  run.signal.throwIfAborted();
  // The indexer is shared, so stopping a task does not end it.
  return unlessStopped(run, run.supervisor.indexer().call('runTool', params));
}
