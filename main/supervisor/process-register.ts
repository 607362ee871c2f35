import fs from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ForgeError } from '@shared/errors';
import { endProcessTree, readStartTime, sendSignal } from '@shared/node/process-tree';
import { removeFolder } from '@shared/node/remove-folder';
import type { Log } from '../logging';
import { ifMissing } from '../paths';

/** How long an old worker gets to finish an apply. If it is killed after all, the journal undoes its part. */
const FINISH_GRACE_MS = 15_000;
/** A process that outlives SIGKILL for this long is stuck in the kernel, perhaps in the middle of a write. */
const KILL_WAIT_MS = 5000;
const POLL_MS = 20;
/** A record is all in its name: an empty file is never half-written, and needs no room on a full disk. */
const RECORD_NAME = /^v1\.(worker|command)\.(\d+)\.(.+)$/;
const FOLDER_PREFIX = 'v1.folder.';

export interface Registration {
  remove(): Promise<void>;
}

interface Leftover {
  kind: string;
  pid: number;
  startTime: string;
}

async function isAlive({ pid, startTime }: Leftover): Promise<boolean> {
  return (await readStartTime(pid)) === startTime;
}

async function exitsWithin(leftover: Leftover, limitMs: number): Promise<boolean> {
  for (const deadline = Date.now() + limitMs; await isAlive(leftover); await sleep(POLL_MS)) {
    if (Date.now() > deadline) return false;
  }
  return true;
}

async function end(leftover: Leftover, graceMs: number): Promise<void> {
  const { kind, pid } = leftover;
  if (!(await isAlive(leftover))) return;
  if (kind === 'command') return endProcessTree(pid);
  sendSignal('SIGTERM', [pid]);
  await exitsWithin(leftover, graceMs);
  await endProcessTree(pid);
  if (await exitsWithin(leftover, KILL_WAIT_MS)) return;
  throw new ForgeError(
    'PROCESS_START_FAILED',
    `A worker of the last run (process ${pid}) may still be writing files.`,
    {
      detail: 'It cannot be ended, as when a drive does not answer. Try again once it has exited.',
      recoverable: true,
    },
  );
}

/** After a reboot, another user may have taken the name. */
async function removeIfOwn(folder: string): Promise<void> {
  const found = await fs.lstat(folder).catch(ifMissing(null));
  if (found?.uid === (process.getuid?.() ?? 0)) await removeFolder(folder);
}

/** The running exec workers and commands and their temporary folders, for the broker that follows one that is killed. */
export class ProcessRegister {
  private readonly folder: string;

  constructor(
    dataFolder: string,
    private readonly log: Log,
  ) {
    this.folder = path.join(dataFolder, 'processes');
  }

  /** Never fails: on a full disk, it takes a worker to discard a task and make room. */
  async add(kind: 'worker' | 'command', pid: number): Promise<Registration> {
    const startTime = await readStartTime(pid).catch(this.report);
    const name = startTime ? `v1.${kind}.${pid}.${startTime}` : null;
    if (name) await this.record(name).catch(this.report);
    return { remove: async () => void (name && (await this.forget(name).catch(this.report))) };
  }

  /** Never fails either. Removing the registration removes the folder. */
  async addFolder(folder: string): Promise<Registration> {
    const name = FOLDER_PREFIX + encodeURIComponent(folder);
    await this.record(name).catch(this.report);
    return { remove: () => this.removeRecordedFolder(name).catch(this.report) };
  }

  /**
   * Ends what an earlier broker left, and returns once none of it can write any more. An id that another process has
   * since been given is left alone.
   */
  async endLeftovers(graceMs: number = FINISH_GRACE_MS): Promise<void> {
    const names = await fs.readdir(this.folder).catch(ifMissing([]));
    await Promise.all(
      names.map(async (name) => {
        const [, kind, pid, startTime] = RECORD_NAME.exec(name) ?? [];
        if (!kind || !startTime) return;
        await end({ kind, pid: Number(pid), startTime }, graceMs);
        await this.forget(name);
      }),
    );
    const folders = names.filter((name) => name.startsWith(FOLDER_PREFIX));
    await Promise.all(folders.map((name) => this.removeRecordedFolder(name).catch(this.report)));
  }

  private readonly report = (error: unknown): void =>
    this.log.failure({ module: 'supervisor', operation: 'register' }, error);

  private async removeRecordedFolder(name: string): Promise<void> {
    await removeIfOwn(decodeURIComponent(name.slice(FOLDER_PREFIX.length)));
    await this.forget(name);
  }

  private async record(name: string): Promise<void> {
    await fs.mkdir(this.folder, { recursive: true, mode: 0o700 });
    await fs.writeFile(path.join(this.folder, name), '');
  }

  private forget(name: string): Promise<void> {
    return fs.rm(path.join(this.folder, name), { force: true });
  }
}
