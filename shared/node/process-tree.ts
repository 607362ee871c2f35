import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

/** Long enough to remove a lock file, and short enough that cancelling takes well under a second. */
const GRACE_MS = 250;
/** A process that is stuck in the kernel outlives even SIGKILL, and is not waited for. */
const KILL_WAIT_MS = 250;
const POLL_MS = 20;
/** Where `starttime` is in /proc/PID/stat, counted from the state. */
const START_TIME_FIELD = 19;
/** And `tpgid`, the group that has the terminal. */
const FOREGROUND_GROUP_FIELD = 5;

const run = promisify(execFile);

interface ProcessRow {
  pid: number;
  state: string;
  /** The ids of its parent, its group and, where the system tells, its session. */
  owners: number[];
}

function toRow([pid, state = '', ...owners]: string[]): ProcessRow {
  return { pid: Number(pid), state, owners: owners.map(Number) };
}

/** The fields from the state on; null if there is no such process. */
function readStatFields(pid: string | number): string[] | null {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    // The program's name, in brackets, may itself hold spaces and brackets.
    return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  } catch {
    return null;
  }
}

function readProcStat(pid: string): ProcessRow[] {
  const fields = readStatFields(pid);
  return fields ? [toRow([pid, ...fields.slice(0, 4)])] : [];
}

/**
 * When a process started, as a word that tells it from any other that had or will have its id. Null if it has exited,
 * and on Windows, where it is not known.
 */
export async function readStartTime(pid: number): Promise<string | null> {
  if (process.platform === 'win32') return null;
  if (process.platform === 'linux') {
    const fields = readStatFields(pid);
    if (!fields || fields[0] === 'Z') return null;
    // It counts from the boot.
    return `${readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim()}-${fields[START_TIME_FIELD]}`;
  }
  const options = { env: { LC_ALL: 'C', TZ: 'UTC' } };
  const { stdout } = await run('/bin/ps', ['-o', 'state=,lstart=', '-p', String(pid)], options).catch(() => ({
    stdout: '',
  }));
  const [state, ...start] = stdout.trim().split(/[\s:]+/);
  return state && !state.startsWith('Z') ? start.join('-') : null;
}

/** Whether a shell has handed its terminal to a job. It is known on Linux only. */
export function hasForegroundJob(shellPid: number): boolean {
  const group = Number(readStatFields(shellPid)?.[FOREGROUND_GROUP_FIELD]);
  return group > 0 && group !== shellPid;
}

async function listProcesses(): Promise<ProcessRow[]> {
  // Small Linux images have no ps.
  if (process.platform === 'linux') {
    return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? readProcStat(name) : []));
  }
  const { stdout } = await run('/bin/ps', ['-A', '-o', 'pid=,state=,ppid=,pgid=']).catch(() => ({ stdout: '' }));
  return stdout.split('\n').flatMap((line) => (line.trim() ? [toRow(line.trim().split(/\s+/))] : []));
}

/** `family` grows with each look, so a child that left the group is still known once its parent has died. */
async function findLiving(family: Set<number>): Promise<number[]> {
  const rows = await listProcesses();
  for (let known = 0; known < family.size;) {
    known = family.size;
    for (const { pid, owners } of rows) if (owners.some((owner) => family.has(owner))) family.add(pid);
  }
  return rows.filter(({ pid, state }) => family.has(pid) && !state.startsWith('Z')).map(({ pid }) => pid);
}

export function sendSignal(signal: NodeJS.Signals, pids: number[]): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has ended already, or is not ours to end.
    }
  }
}

/**
 * Ends a process that was started in a group of its own, with every descendant that can still be traced to it, and
 * returns once they are gone. The process itself may have exited already.
 */
export async function endProcessTree(pid: number): Promise<void> {
  // As group ids, 0 and 1 would mean our own group and every process.
  if (!Number.isInteger(pid) || pid <= 1) return;
  if (process.platform === 'win32') {
    const taskkill = path.join(process.env.SYSTEMROOT ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    await run(taskkill, ['/pid', String(pid), '/t', '/f'], { windowsHide: true }).catch(() => {});
    return;
  }
  const family = new Set([pid]);
  let living = await findLiving(family);
  sendSignal('SIGTERM', living);
  const killAt = Date.now() + GRACE_MS;
  while (living.length > 0 && Date.now() < killAt) {
    await sleep(POLL_MS);
    living = await findLiving(family);
  }
  const giveUpAt = Date.now() + KILL_WAIT_MS;
  sendSignal('SIGKILL', [-pid]);
  while (living.length > 0 && Date.now() < giveUpAt) {
    sendSignal('SIGKILL', living);
    await sleep(POLL_MS);
    living = await findLiving(family);
  }
}

/** For a process that has exited. Windows cannot trace its children any more, and soon gives its id to another. */
export async function endLeftovers(pid: number): Promise<void> {
  if (process.platform !== 'win32') await endProcessTree(pid);
}

/** In bytes. 0 if the process has exited, and on Windows, where it is not known. */
export async function memoryOf(pid: number | undefined): Promise<number> {
  if (pid === undefined || process.platform === 'win32') return 0;
  const kilobytes =
    process.platform === 'linux'
      ? readFile(`/proc/${pid}/status`, 'latin1').then((status) => /^VmRSS:\s*(\d+)/m.exec(status)?.[1])
      : run('/bin/ps', ['-o', 'rss=', '-p', String(pid)]).then(({ stdout }) => stdout);
  return 1024 * Number((await kilobytes.catch(() => 0)) ?? 0);
}
