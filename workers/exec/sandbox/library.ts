// The sandbox library keeps one configuration and one proxy for each copy of its module. A background job must not
// share in the network of an install that runs beside it, so each running command has a copy to itself.
import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { isIP } from 'node:net';
import path from 'node:path';
import type { SandboxManager, SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { SYSTEM_PATH } from '@shared/node/sandbox-probe';

export type Manager = typeof SandboxManager;

/** The library gives `which` one second, and then reports the program as missing. */
const ATTEMPTS = 4;

const idle: Manager[] = [];
let copies = 0;

export async function takeManager(): Promise<Manager> {
  // The library guards dotfiles below the process's folder, by putting placeholders there if it is writable.
  process.chdir('/dev');
  if (!process.env.PATH?.startsWith(SYSTEM_PATH))
    process.env.PATH = [SYSTEM_PATH, process.env.PATH].join(path.delimiter);
  const free = idle.pop();
  if (free) return free;
  const entry = import.meta.resolve('@anthropic-ai/sandbox-runtime');
  const copy = new URL(`sandbox/sandbox-manager.js?copy=${++copies}`, entry);
  return ((await import(/* @vite-ignore */ copy.href)) as { SandboxManager: Manager }).SandboxManager;
}

export async function giveBack(manager: Manager): Promise<void> {
  await manager.reset();
  manager.getSandboxViolationStore().clear();
  idle.push(manager);
}

export async function patiently<Value>(attempt: () => Promise<Value>, left: number = ATTEMPTS): Promise<Value> {
  return left > 1 ? attempt().catch(() => patiently(attempt, left - 1)) : attempt();
}

/** The library refuses names that lead to this machine or to link-local services. An address would get past that. */
function isRemoteName(host: string): boolean {
  // As a URL, every spelling of an IPv4 address becomes the usual one.
  const name = host.includes(':') ? undefined : URL.parse(`http://${host}`)?.hostname;
  return name !== undefined && !isIP(name) && !/(^|\.)localhost\.?$/.test(name);
}

/** Returns the ids of the processes that the proxy needs. An open network is every remote name that is not denied. */
export async function startProxy(manager: Manager, config: SandboxRuntimeConfig, isOpen: boolean): Promise<number[]> {
  const started: ChildProcess[] = [];
  const note = (message: unknown): void => void started.push((message as { process: ChildProcess }).process);
  const admits = ({ host }: { host: string }): Promise<boolean> => Promise.resolve(isOpen && isRemoteName(host));
  subscribe('child_process', note);
  await patiently(() => manager.initialize(config, admits)).finally(() => unsubscribe('child_process', note));
  return started.flatMap(({ spawnfile, pid }) => (spawnfile === config.socatPath && pid ? pid : []));
}
