import type { BrokerHandle } from '../../host';
import type { SocketServer } from '../socket';

/** Long enough to read a plan and answer it without paying for a second start. */
const IDLE_LIMIT_MS = 10 * 60_000;
const CHECK_INTERVAL_MS = 1000;

/** Stops the broker once it has been idle for long, or once no client could find it any more. */
export function stopWhenUnneeded(
  broker: Pick<BrokerHandle, 'isIdle' | 'stop'>,
  socket: Pick<SocketServer, 'isReachable' | 'admittedCount'>,
): void {
  let idleMs = 0;
  let admittedCount = socket.admittedCount;
  async function check(): Promise<void> {
    const isReachable = await socket.isReachable();
    // A short command comes and goes between two checks.
    const wasVisited = admittedCount !== socket.admittedCount;
    admittedCount = socket.admittedCount;
    idleMs = broker.isIdle() && !wasVisited ? idleMs + CHECK_INTERVAL_MS : 0;
    if (!isReachable || idleMs >= IDLE_LIMIT_MS) await broker.stop();
    else timer.refresh();
  }
  const timer = setTimeout(() => void check(), CHECK_INTERVAL_MS).unref();
}
