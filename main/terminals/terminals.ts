import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import type { TerminalEnding } from '@shared/api/terminals';
import type { Identity } from '@shared/domain/caller';
import { MAX_RUNNING_TERMINALS } from '@shared/domain/terminal-limits';
import { TERMINAL_WORKER } from '@shared/domain/vocabulary';
import { ForgeError, hasCode } from '@shared/errors';
import { listSegments, readSegments } from '@shared/node/terminal-files';
import type { Remote } from '@shared/rpc/peer';
import type { ExecTerminalsProtocol, OutputChunk, OutputRequest, ShellRequest } from '@shared/workers/exec-terminals';
import pLimit from 'p-limit';
import type { Log } from '../logging';
import { ifMissing } from '../paths';
import type { Supervisor } from '../supervisor/supervisor';
import { deleteFolder, findExpired, loadRecords, saveRecord, terminalFolder, type TerminalRecord } from './records';

/** A worker that has not ended a shell by then is stuck, and is ended with it. */
const KILL_GRACE_MS = 15_000;
const SWEEP_INTERVAL_MS = 3_600_000;

type Worker = Remote<ExecTerminalsProtocol>;
type Cause = TerminalEnding['cause'];
export type Opening = Omit<ShellRequest, 'id' | 'folder'> & Pick<TerminalRecord, 'projectId' | 'taskId'>;

interface Running {
  /** Settles once the record has its ending. */
  ended: Promise<void>;
  /** Set once we have asked for its end. */
  cause?: Cause;
}

/** Every tenant's terminals. The shells and their output are a worker's business. */
export class Terminals {
  private readonly records = new Map<string, TerminalRecord>();
  private readonly running = new Map<string, Running>();
  /** Tasks whose worktrees are being taken away. */
  private readonly closingWorktrees: string[] = [];
  /** So that no shell starts in a worker that is being released, and no record is saved after its deletion. */
  private readonly inTurn = pLimit(1);
  private readonly loaded: Promise<void>;
  private readonly sweepTimer = setInterval(() => this.meanwhile(() => this.sweep()), SWEEP_INTERVAL_MS).unref();

  constructor(
    private readonly dataFolder: string,
    private readonly supervisor: Supervisor,
    private readonly log: Log,
  ) {
    this.loaded = this.inTurn(async () => {
      for (const record of await loadRecords(dataFolder)) this.records.set(record.id, record);
      await this.sweep();
    }).catch(this.report);
  }

  get isIdle(): boolean {
    return this.running.size === 0;
  }

  async list({ tenant, user }: Identity): Promise<TerminalRecord[]> {
    await this.loaded;
    return [...this.records.values()].filter((record) => record.tenant === tenant && record.user === user);
  }

  async find(owner: Identity, idStart: string): Promise<TerminalRecord> {
    const [found, another] = (await this.list(owner)).filter(({ id }) => id.startsWith(idStart.toLowerCase()));
    if (found && !another) return found;
    const message = found ? `Several terminals begin with "${idStart}".` : `You have no terminal "${idStart}".`;
    throw new ForgeError('INVALID_INPUT', message, { detail: '"forgepilot terminals" lists yours.' });
  }

  open(owner: Identity, { projectId, taskId, ...request }: Opening): Promise<TerminalRecord> {
    return this.inTurn(async () => {
      const owned = await this.list(owner);
      this.requireRoom(owned, taskId);
      const id = randomUUID();
      const folder = terminalFolder(this.dataFolder, id);
      // On a full disk the shell runs all the same.
      await mkdir(folder, { recursive: true, mode: 0o700 }).catch(this.report);
      const shell = await this.worker.call('startShell', { id, folder, ...request }).catch(async (error: unknown) => {
        await deleteFolder(this.dataFolder, id);
        await this.releaseIdleWorker();
        throw error;
      });
      const siblings = owned.filter((other) => other.projectId === projectId && !other.closed);
      const record: TerminalRecord = {
        ...{ id, tenant: owner.tenant, user: owner.user, projectId, taskId, cwd: request.cwd },
        ...{ name: freeName(shell, siblings), startedAt: new Date().toISOString() },
        ...{ ending: null, closed: false, clearedAt: 0 },
      };
      this.records.set(id, record);
      this.running.set(id, { ended: this.awaitEnd(record) });
      await this.save(record);
      return record;
    });
  }

  /** Null if the shell has ended, before or under the call. */
  async whileRunning<Value>({ id }: TerminalRecord, call: (worker: Worker) => Promise<Value>): Promise<Value | null> {
    if (!this.running.has(id)) return null;
    return call(this.worker).catch((error: unknown) => {
      if (hasCode(error, 'PROCESS_EXITED', 'CANCELLED')) return null;
      throw error;
    });
  }

  async read(record: TerminalRecord, request: OutputRequest): Promise<OutputChunk & Pick<TerminalRecord, 'ending'>> {
    const live = await this.whileRunning(record, (worker) => worker.call('readShell', { id: record.id, ...request }));
    if (live) return { ...live, ending: null };
    await this.running.get(record.id)?.ended;
    const folder = terminalFolder(this.dataFolder, record.id);
    const segments = await listSegments(folder).catch(ifMissing([]));
    const size = segments.at(-1)?.end ?? 0;
    const wanted = Math.max(request.offset, size - (request.followBytes ?? Infinity));
    const stored = await readSegments(folder, segments, wanted);
    const base64 = stored?.bytes.toString('base64') ?? '';
    return { offset: stored?.offset ?? Math.max(wanted, size), base64, size, modes: '', ending: record.ending };
  }

  update(record: TerminalRecord, changes: Partial<Pick<TerminalRecord, 'closed' | 'clearedAt'>>): Promise<void> {
    Object.assign(record, changes);
    return this.inTurn(() => this.save(record));
  }

  /** Returns once the shell and all that it started are gone. */
  async kill(record: TerminalRecord, cause: Cause = 'killed'): Promise<void> {
    const running = this.running.get(record.id);
    if (!running) return;
    running.cause ??= cause;
    const deadline = setTimeout(() => void this.supervisor.stopWorker('exec', TERMINAL_WORKER), KILL_GRACE_MS);
    await Promise.allSettled([this.worker.call('killShell', { id: record.id }), running.ended]);
    clearTimeout(deadline);
  }

  /** Kills the terminals that match, of any user, and deletes their output. */
  async remove(match: { tenant: string; projectId?: string; id?: string }): Promise<void> {
    const { tenant, projectId, id } = match;
    const chosen = await this.select(
      (record) =>
        record.tenant === tenant &&
        (projectId ?? record.projectId) === record.projectId &&
        (id ?? record.id) === record.id,
    );
    await Promise.all(chosen.map((record) => this.kill(record)));
    await this.inTurn(() => Promise.all(chosen.map((record) => this.forget(record))));
  }

  /** A shell would follow the folder into its slot, and from there into the next task's worktree. */
  async withoutShellsIn<Value>(taskId: string, takeWorktreeAway: () => Promise<Value>): Promise<Value> {
    this.closingWorktrees.push(taskId);
    try {
      const inside = await this.select((record) => record.taskId === taskId);
      await Promise.all(inside.map((record) => this.kill(record, 'worktreeClosed')));
      return await takeWorktreeAway();
    } finally {
      this.closingWorktrees.splice(this.closingWorktrees.indexOf(taskId), 1);
    }
  }

  async close(): Promise<void> {
    clearInterval(this.sweepTimer);
    await Promise.all((await this.select(() => true)).map((record) => this.kill(record, 'stopped')));
    await this.inTurn(() => {});
  }

  private get worker(): Worker {
    return this.supervisor.exec(TERMINAL_WORKER);
  }

  /** In turn, so that it includes a terminal that is being opened. */
  private select(matches: (record: TerminalRecord) => boolean): Promise<TerminalRecord[]> {
    return this.inTurn(() => [...this.records.values()].filter(matches));
  }

  private requireRoom(owned: TerminalRecord[], taskId: string | null): void {
    if (taskId !== null && this.closingWorktrees.includes(taskId)) {
      throw new ForgeError('INVALID_TASK_STATE', "The task's worktree is being removed.");
    }
    if (owned.filter(({ ending }) => !ending).length < MAX_RUNNING_TERMINALS) return;
    throw new ForgeError('QUOTA_EXCEEDED', `You may run ${MAX_RUNNING_TERMINALS} terminals at once.`, {
      detail: 'Close one first. "forgepilot terminals" lists those of all projects.',
      recoverable: true,
    });
  }

  private async awaitEnd(record: TerminalRecord): Promise<void> {
    const exitCode = await this.worker.call('awaitShell', { id: record.id }).catch(() => null);
    // The supervisor is ending what a dead worker has left.
    if (exitCode === null) await this.supervisor.stopWorker('exec', TERMINAL_WORKER);
    const cause = this.running.get(record.id)?.cause ?? (exitCode === null ? 'lost' : 'exited');
    record.ending = { at: new Date().toISOString(), cause, exitCode: cause === 'exited' ? exitCode : null };
    this.running.delete(record.id);
    this.meanwhile(async () => {
      await this.save(record);
      await this.sweep();
      await this.releaseIdleWorker();
    });
  }

  private async releaseIdleWorker(): Promise<void> {
    if (this.isIdle) await this.supervisor.release(TERMINAL_WORKER);
  }

  private async save(record: TerminalRecord): Promise<void> {
    if (this.records.has(record.id)) await saveRecord(this.dataFolder, record).catch(this.report);
  }

  private async forget({ id }: TerminalRecord): Promise<void> {
    this.records.delete(id);
    await deleteFolder(this.dataFolder, id);
  }

  private async sweep(): Promise<void> {
    for (const record of findExpired([...this.records.values()], Date.now())) await this.forget(record);
  }

  private meanwhile(work: () => Promise<void>): void {
    this.inTurn(work).catch(this.report);
  }

  private readonly report = (error: unknown): void =>
    this.log.failure({ module: 'broker', operation: 'terminals' }, error);
}

function freeName(shell: string, siblings: TerminalRecord[]): string {
  for (let number = 1; ; number++) {
    const name = number === 1 ? shell : `${shell} ${number}`;
    if (!siblings.some((other) => other.name === name)) return name;
  }
}
