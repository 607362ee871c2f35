import type { Caller } from '@shared/domain/caller';
import { lockReasons } from '@shared/domain/file-terms';
import type { Lock } from '@shared/domain/files';
import { ForgeError } from '@shared/errors';
import type { ApiServices } from '../api/context';
import { recordHandEdits } from '../tasks/changes';
import { sourceOf, type Where } from './source';

interface Save extends Where {
  path: string;
  hash: string;
  text: string;
}

function refusal(lock: Lock): ForgeError {
  const code =
    lock === 'untrusted' ? 'PROJECT_NOT_TRUSTED' : lock === 'role' ? 'TOOL_NOT_ALLOWED' : 'INVALID_TASK_STATE';
  return new ForgeError(code, lockReasons[lock], {
    detail: 'Nothing was written.',
    recoverable: true,
    context: { lock },
  });
}

export async function saveFile(services: ApiServices, caller: Caller, save: Save): Promise<{ hash: string }> {
  const { path, hash, text } = save;
  async function write(): Promise<{ hash: string }> {
    const { scope, task, lock } = await sourceOf(services, caller, save);
    if (lock) throw refusal(lock);
    // In the queue of applies and rollbacks, which must not find a file changed between their check and their write.
    const saved = await services.userFileWrites(scope.projectPath, () =>
      services.supervisor.exec(null).call('saveFile', { scope, path, hash, text }),
    );
    // This makes the checks stale. Should it fail, the file is saved all the same, and an apply looks again.
    if (task && scope.task) {
      await recordHandEdits(task.context).catch((error: unknown) =>
        services.log.failure({ module: 'tasks', operation: 'snapshot', task: task.context.ref.id }, error),
      );
    }
    return saved;
  }

  if (save.taskId === undefined) return write();
  // In the task's turn, it can be neither resumed nor applied between the look at its status and the new change.
  return services.actions.together(caller, [await services.ledger.resolve(caller.identity.tenant, save.taskId)], write);
}
