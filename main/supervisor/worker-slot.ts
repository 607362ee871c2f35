import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkerKind } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import { distPath, outsideArchive } from '@shared/node/installation';
import { endProcessTree } from '@shared/node/process-tree';
import type { CrashProtocol } from '@shared/node/worker-runtime';
import { connect, type Dispatch, dispatchTo, type Peer } from '@shared/rpc/peer';
import type { ExecHostProtocol } from '@shared/workers/exec';
import type { McpHostProtocol } from '@shared/workers/exec-mcp';
import type { WebHostProtocol } from '@shared/workers/exec-web';
import type { ExecReviewProtocol } from '@shared/workers/exec-review';
import type { Host, WorkerProcess } from '../host';
import type { Log } from '../logging';
import { mcpHost } from '../mcp/host';
import { webHost } from '../web/host';
import type { ProcessRegister, Registration } from './process-register';

export interface SupervisionPolicy {
  pingIntervalMs: number;
  /** Counted in pings and not in time, so that a laptop's sleep is not taken for a hang. */
  maxMissedPings: number;
  /** Doubles with each crash. */
  firstBackoffMs: number;
  maxRestarts: number;
  /** A shared worker's crashes are forgotten after this long without one. A task's count until the task stops. */
  crashMemoryMs: number;
  /** How long a worker may take to end its commands before it is killed. */
  exitGraceMs: number;
  /** A shared worker exits after this long without a call. */
  idleMs: number;
  /** The indexer stays longer, because it works and watches between calls. */
  indexerIdleMs: number;
}

export interface SlotOptions {
  kind: WorkerKind;
  taskId: string | null;
  forkWorker: Host['forkWorker'];
  policy: SupervisionPolicy;
  register: ProcessRegister;
  log: Log;
}

/** It gets a worker however many have crashed: refusing it would leave the user's files half-written. */
const ESSENTIAL_METHOD: keyof ExecReviewProtocol = 'recover';

type AnyProtocol = Record<string, (params: unknown) => unknown>;

interface Worker {
  process: WorkerProcess;
  peer: Peer<AnyProtocol>;
  /** Settles once the process and its commands are gone. */
  gone: Promise<void>;
  dismissed: boolean;
  /** Of the uncaught error that ended it. */
  stack?: string[];
}

/** The place of one worker: it starts the process on demand, watches it, and replaces it after a crash. */
export class WorkerSlot {
  /** Answers the worker's own calls. */
  host: Dispatch;
  private readonly commands = new Map<number, Promise<Registration>>();
  private readonly temporaryFolders: Promise<Registration>[] = [];
  private worker: Worker | null = null;
  private starting: Promise<Worker> | null = null;
  private crashes = 0;
  private lastCrashAt = 0;
  private callsUnderWay = 0;
  private essentialCalls = 0;
  private idleTimer?: NodeJS.Timeout;

  constructor(readonly options: SlotOptions) {
    this.host = dispatchTo<ExecHostProtocol & McpHostProtocol & WebHostProtocol>({
      ...mcpHost,
      ...webHost,
      processStarted: ({ pid }) => (this.commands.set(pid, options.register.add('command', pid)), null),
      processEnded: ({ pid }) => this.forgetCommand(pid).then(() => null),
      temporaryFolderMade: ({ folder }) => (this.temporaryFolders.push(options.register.addFolder(folder)), null),
    });
  }

  get pid(): number | null {
    return this.worker?.process.pid ?? null;
  }

  /** Whether a call would be answered without a new process. */
  get isServing(): boolean {
    return this.worker?.dismissed === false;
  }

  get isEmpty(): boolean {
    return this.worker === null && this.starting === null;
  }

  async call(method: string, params: unknown): Promise<unknown> {
    clearTimeout(this.idleTimer);
    this.callsUnderWay++;
    if (method === ESSENTIAL_METHOD) this.essentialCalls++;
    try {
      this.starting ??= this.start().finally(() => (this.starting = null));
      return await (await this.starting).peer.call(method, params);
    } finally {
      if (method === ESSENTIAL_METHOD) this.essentialCalls--;
      if (--this.callsUnderWay === 0 && this.options.taskId === null) {
        const { kind, policy } = this.options;
        const idleMs = kind === 'indexer' ? policy.indexerIdleMs : policy.idleMs;
        this.idleTimer = setTimeout(() => void this.stop(), idleMs).unref();
      }
    }
  }

  /** Ends the process, if there is one. Its pending calls are rejected, and it does not count as a crash. */
  async stop(): Promise<void> {
    clearTimeout(this.idleTimer);
    const worker = (await this.starting?.catch(() => null)) ?? this.worker;
    if (!worker) return;
    worker.dismissed = true;
    worker.process.kill('SIGTERM');
    const deadline = setTimeout(() => worker.process.kill('SIGKILL'), this.options.policy.exitGraceMs);
    await worker.gone;
    clearTimeout(deadline);
  }

  private async start(): Promise<Worker> {
    if (this.worker && !this.worker.dismissed) return this.worker;
    await this.worker?.gone;
    await this.backOff();
    const { kind, taskId, forkWorker, register, log } = this.options;
    const process = await forkWorker(outsideArchive(distPath(kind, 'index.js'))).catch((cause: Error) => {
      throw this.cannotStart(`could not start: ${cause.message}`);
    });
    log.info({ module: 'supervisor', operation: `${kind}.start`, task: taskId, workerPid: process.pid });
    // Before its first call, so that it never writes anything without the next broker knowing of it.
    const registration = kind === 'exec' ? await register.add('worker', process.pid) : null;

    const noteCrash = dispatchTo<CrashProtocol>({ crashing: ({ stack }) => ((worker.stack = stack), null) });
    const peer = connect<AnyProtocol>(process.channel, `The ${kind} worker`, (method, params) =>
      (method === 'crashing' ? noteCrash : this.host)(method, params),
    );
    const gone = peer.closed.then(() => this.bury(worker)).then(() => registration?.remove());
    const worker: Worker = { process, peer, dismissed: false, gone };
    this.watch(worker);
    return (this.worker = worker);
  }

  private async backOff(): Promise<void> {
    const { policy, taskId } = this.options;
    if (taskId === null && Date.now() - this.lastCrashAt > policy.crashMemoryMs) this.crashes = 0;
    const { crashes } = this;
    if (crashes > policy.maxRestarts && this.essentialCalls === 0) {
      throw this.cannotStart(`stopped ${crashes} times and was not started again`);
    }
    if (crashes > 0) await sleep(policy.firstBackoffMs * 2 ** (Math.min(crashes, policy.maxRestarts) - 1));
  }

  private watch({ process, peer }: Worker): void {
    const { kind, taskId, policy, log } = this.options;
    let missed = 0;
    const timer = setInterval(() => {
      if (missed++ < policy.maxMissedPings) {
        peer.call('ping', null).then(
          () => (missed = 0),
          () => {},
        );
        return;
      }
      log.info({ module: 'supervisor', operation: `${kind}.hung`, task: taskId, workerPid: process.pid });
      process.kill('SIGKILL');
    }, policy.pingIntervalMs);
    void peer.closed.then(() => clearInterval(timer));
  }

  private async bury(worker: Worker): Promise<void> {
    const { kind, taskId, log } = this.options;
    const leaders = [...this.commands.keys()];
    if (!worker.dismissed) {
      // The git that it was running would get in the way of its successor's.
      leaders.push(worker.process.pid);
      worker.dismissed = true;
      this.crashes++;
      this.lastCrashAt = Date.now();
      const entry = { module: 'supervisor', task: taskId, workerPid: worker.process.pid } as const;
      const cause = { exit: await worker.process.exited, stack: worker.stack };
      log.info({ ...entry, operation: `${kind}.crash`, errorCode: 'PROCESS_EXITED', ...cause });
    }
    await Promise.allSettled([worker.process.exited, ...leaders.map((pid) => endProcessTree(pid))]);
    await Promise.all(leaders.map((pid) => this.forgetCommand(pid)));
    await Promise.all(this.temporaryFolders.splice(0).map(async (folder) => (await folder).remove()));
    this.worker = null;
  }

  private async forgetCommand(pid: number): Promise<void> {
    const registration = this.commands.get(pid);
    this.commands.delete(pid);
    await (await registration)?.remove();
  }

  private cannotStart(cause: string): ForgeError {
    return new ForgeError('PROCESS_START_FAILED', `The ${this.options.kind} worker ${cause}.`, {
      detail: 'Check the free memory, run "forgepilot doctor", and try again in a minute.',
      recoverable: true,
      context: { worker: this.options.kind },
    });
  }
}
