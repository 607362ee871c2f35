// What processes hold, as Linux's /proc tells it.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** A process or a descriptor can go between the listing and the reading. */
function unlessGone(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}

const readProc = (pid: number, file: string): string =>
  unlessGone(() => fs.readFileSync(`/proc/${pid}/${file}`, 'utf8'));

/** `VmRSS` is the resident memory now, and `VmHWM` its peak. */
export function memoryMb(pid: number, field: 'VmRSS' | 'VmHWM'): number {
  return Math.round(Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readProc(pid, 'status'))![1]) / 1024);
}

/** By their environment or arguments, so that a process which has lost its parent is found too. */
export function processesNaming(folder: string): { pid: number; command: string }[] {
  const pids = fs.readdirSync('/proc').map(Number).filter(Boolean);
  return pids
    .map((pid) => ({ pid, command: readProc(pid, 'cmdline').replaceAll('\0', ' ') }))
    .filter(({ pid, command }) => command.includes(folder) || readProc(pid, 'environ').includes(folder));
}

export function handlesOf(pid: number): { descriptors: number; ports: number; watches: number } {
  const descriptors = fs.readdirSync(`/proc/${pid}/fd`);
  const targets = descriptors.map((fd) => unlessGone(() => fs.readlinkSync(`/proc/${pid}/fd/${fd}`)));
  const sockets = ['tcp', 'tcp6'].flatMap((table) => readProc(pid, `net/${table}`).trim().split('\n').slice(1));
  const ports = sockets
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields[3] === '0A' && targets.includes(`socket:[${fields[9]}]`));
  const watches = descriptors.flatMap((fd) => readProc(pid, `fdinfo/${fd}`).match(/^inotify /gm) ?? []);
  // Closing the backup's descriptor would drop the broker's locks, so SQLite keeps that one for the next backup.
  const spare = Number(targets.filter((target) => target.endsWith('/forgepilot.db')).length > 1);
  return { descriptors: descriptors.length - spare, ports: ports.length, watches: watches.length };
}

/** The heap and the buffers after a collection, of a process that has loaded `heap-probe.js`. */
export async function liveMb(pid: number, dataFolder: string): Promise<number> {
  const file = path.join(dataFolder, `heap-${pid}`);
  const read = (): number => Number(unlessGone(() => fs.readFileSync(file, 'utf8')));
  fs.rmSync(file, { force: true });
  process.kill(pid, 'SIGUSR2');
  while (!read()) await sleep(100);
  return Number((read() / 2 ** 20).toFixed(1));
}
