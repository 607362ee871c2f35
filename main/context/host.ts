import type { Handlers } from '@shared/rpc/peer';
import type { ContextHostProtocol } from '@shared/workers/agent-context';
import type { TaskRun } from '../tasks/context';
import type { Turn } from '../tasks/turn-kind';

export function contextHost(_run: TaskRun, _turn: Turn): Handlers<ContextHostProtocol> {
  return {};
}
