import { execFile, type ExecFileException } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import type { Mechanism, SandboxProblem } from '../domain/sandbox';
import { ForgeError } from '../errors';

/** Searched first: these programs run outside the sandbox, and `PATH` may lead into a project. */
export const SYSTEM_PATH = '/usr/bin:/bin:/usr/local/bin';
/** The trial takes milliseconds. */
const TRIAL_TIMEOUT_MS = 20_000;
const trialArguments = '--unshare-user --unshare-pid --unshare-net --ro-bind / / --dev /dev --proc /proc'.split(' ');

export type Probe = { mechanism: Mechanism; problem: null } | { mechanism: null; problem: SandboxProblem };

const found = (mechanism: Mechanism): Probe => ({ mechanism, problem: null });
const lacking = (kind: SandboxProblem['kind'], cause = ''): Probe => ({ mechanism: null, problem: { kind, cause } });

function findProgram(name: string, searchPath = ''): Promise<string | null> {
  return which(name, { path: [SYSTEM_PATH, searchPath].filter(Boolean).join(path.delimiter), nothrow: true });
}

async function probeBubblewrap(searchPath?: string): Promise<Probe> {
  // The sandbox library calls `which` itself.
  const names = ['bash', 'bwrap', 'socat', 'which'];
  const programs = await Promise.all(names.map((name) => findProgram(name, searchPath)));
  const [bash, bwrap, socat] = programs;
  const missing = names.filter((_, index) => !programs[index]);
  if (!bash || !bwrap || !socat || missing.length > 0) return lacking('missingPrograms', missing.join(', '));
  try {
    await promisify(execFile)(bwrap, [...trialArguments, bash, '-c', ':'], { timeout: TRIAL_TIMEOUT_MS, env: {} });
    return found({ name: 'bubblewrap', bash, bwrap, socat });
  } catch (error) {
    const { code, stderr = '' } = error as ExecFileException;
    if (typeof code === 'number') return lacking('blocked', stderr.trim().split('\n')[0]);
    // A busy machine is no reason to run a command unconfined.
    const detail = 'Check the free memory, and try again.';
    throw new ForgeError('PROCESS_START_FAILED', 'bubblewrap did not answer.', { detail, recoverable: true });
  }
}

let working: Probe | undefined;

/** Once it has worked it is not doubted again, so that a sandbox which breaks stops commands and does not free them. */
export async function probeSandbox(searchPath?: string): Promise<Probe> {
  if (process.platform === 'darwin') return found({ name: 'Seatbelt', bash: '/bin/bash' });
  if (process.platform !== 'linux') return lacking('unsupported');
  const probe = working ?? (await probeBubblewrap(searchPath));
  if (probe.mechanism) working = probe;
  return probe;
}

export async function probeContainers(image: string, searchPath?: string): Promise<Probe> {
  if (!image) return lacking('noImage');
  // Podman first, because it often installs a `docker` that stands for it.
  for (const name of ['Podman', 'Docker'] as const) {
    const engine = await findProgram(name.toLowerCase(), searchPath);
    if (engine) return found({ name, engine, image });
  }
  return lacking('noEngine');
}
