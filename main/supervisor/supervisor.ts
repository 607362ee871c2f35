import type { WorkerInfo } from '@shared/api/system';
import type { WorkerKind } from '@shared/domain/vocabulary';
import { ForgeError, hasCode } from '@shared/errors';
import { dispatchTo, type Handlers, type Protocol, type Remote } from '@shared/rpc/peer';
import type { AgentHostProtocol, AgentProtocol } from '@shared/workers/agent';
import type { WholeExecProtocol } from '@shared/workers/exec-review';
import type { IndexerProtocol } from '@shared/workers/indexer';
import type { Host } from '../host';
import type { Log } from '../logging';
import type { ProcessRegister } from './process-register';
import { type SupervisionPolicy, WorkerSlot } from './worker-slot';

/** Twenty seconds of silence is far beyond any parse or merge, even on a machine that is running five builds. */
export const defaultPolicy: SupervisionPolicy = {
  pingIntervalMs: 2000,
  maxMissedPings: 10,
  firstBackoffMs: 100,
  maxRestarts: 4,
  crashMemoryMs: 60_000,
  exitGraceMs: 2000,
  idleMs: 120_000,
  indexerIdleMs: 3_600_000,
};

/** Repeats a call that is safe to repeat if its worker dies under it. Once, because the call may be the cause. */
export async function onceMoreIfWorkerDies<Value>(call: () => Promise<Value>): Promise<Value> {
  try {
    return await call();
  } catch (error) {
    if (!hasCode(error, 'PROCESS_EXITED')) throw error;
    return call();
  }
}

/** Owns every worker process. A `taskId` of null names the shared worker of its kind. */
export class Supervisor {
  private readonly slots = new Map<string, WorkerSlot>();
  private isClosed = false;

  constructor(
    private readonly forkWorker: Host['forkWorker'],
    private readonly register: ProcessRegister,
    private readonly log: Log,
    private readonly policy: SupervisionPolicy = defaultPolicy,
  ) {}

  indexer(): Remote<IndexerProtocol> {
    return this.remote('indexer', null);
  }

  exec(taskId: string | null): Remote<WholeExecProtocol> {
    return this.remote('exec', taskId);
  }

  /** `host` answers the agent's own calls from now on. */
  agent(taskId: string | null, host?: Handlers<AgentHostProtocol>): Remote<AgentProtocol> {
    if (host) this.slot('agent', taskId).host = dispatchTo(host);
    return this.remote('agent', taskId);
  }

  list(): WorkerInfo[] {
    return [...this.slots.values()].flatMap(({ pid, options: { kind, taskId } }) =>
      pid ? [{ kind, pid, taskId }] : [],
    );
  }

  /** Ends a task's commands, without starting a worker to do it. */
  async stopCommands(taskId: string): Promise<void> {
    const slot = this.slots.get(slotKey('exec', taskId));
    if (slot?.isServing) await slot.call('stopCommands', null).catch(() => {});
  }

  async stopWorker(kind: WorkerKind, taskId: string): Promise<void> {
    await this.slots.get(slotKey(kind, taskId))?.stop();
  }

  /** Ends a task's workers and forgets their crashes. */
  async release(taskId: string): Promise<void> {
    const kinds = ['agent', 'exec'] as const;
    await Promise.all(kinds.map((kind) => this.remove(slotKey(kind, taskId))));
  }

  /** Returns once every worker has exited. None starts afterwards. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.slots.values()].map((slot) => slot.stop()));
  }

  /** A call that arrives while a worker exits starts another, which nothing could end once its slot was forgotten. */
  private async remove(key: string): Promise<void> {
    const slot = this.slots.get(key);
    if (!slot) return;
    while (!slot.isEmpty) await slot.stop();
    if (this.slots.get(key) === slot) this.slots.delete(key);
  }

  private remote<P extends Protocol<P>>(kind: WorkerKind, taskId: string | null): Remote<P> {
    const call = async (method: string, params: unknown): Promise<unknown> => {
      if (this.isClosed) throw new ForgeError('CANCELLED', 'The broker is stopping.', { recoverable: true });
      return this.slot(kind, taskId).call(method, params);
    };
    return { call } as Remote<P>;
  }

  private slot(kind: WorkerKind, taskId: string | null): WorkerSlot {
    const { forkWorker, register, policy, log } = this;
    const key = slotKey(kind, taskId);
    const slot = this.slots.get(key) ?? new WorkerSlot({ kind, taskId, forkWorker, register, policy, log });
    this.slots.set(key, slot);
    return slot;
  }
}

function slotKey(kind: WorkerKind, taskId: string | null): string {
  return `${kind}:${taskId ?? ''}`;
}
