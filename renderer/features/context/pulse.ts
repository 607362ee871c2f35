import { isRunning, type TaskStatus } from '@shared/domain/task-status';
import type { Resource } from '../../ui/resource';
import { usePolling } from '../connection/polling';

/** A fast model makes many rounds a second, and no event tells that an opening has been written. */
const PULSE_MS = 1500;

/** Keeps a resource current while its task runs. */
export function usePulse(status: () => TaskStatus, resource: Resource<unknown>): void {
  usePolling(resource, () => isRunning(status()) && PULSE_MS);
}
