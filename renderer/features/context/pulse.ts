import { isRunning, type TaskStatus } from '@shared/domain/task-status';
import { onScopeDispose } from 'vue';
import type { Resource } from '../../ui/resource';

/** A fast model makes many rounds a second, and no event tells that an opening has been written. */
const PULSE_MS = 1500;

/** Keeps a resource current while its task runs. */
export function usePulse(status: () => TaskStatus, resource: Resource<unknown>): void {
  const timer = setInterval(() => {
    if (isRunning(status()) && !resource.loading) void resource.reload();
  }, PULSE_MS);
  onScopeDispose(() => clearInterval(timer));
}
