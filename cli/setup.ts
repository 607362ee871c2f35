// What an installation may still lack. No install script supplies it, because npm can be told to run none.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { ForgeError } from '@shared/errors';
import { callerFromEnvironment } from '@shared/node/caller';
import { userPath } from '@shared/node/command-environment';
import { installRoot } from '@shared/node/installation';
import { findSupportedNode } from '@shared/node/programs.js';

/** The npm package has neither the sources nor the scripts that build them. */
export function isClone(): boolean {
  return existsSync(path.join(installRoot, 'scripts', 'build.js'));
}

/** A sentence without its full stop. */
export function repairAdvice(): string {
  return isClone() ? `Run "npm ci" and "npm run build" in ${installRoot}` : 'Install ForgePilot again';
}

const isOffline = (): boolean => callerFromEnvironment(process.env).offline;

export function missingNode(): ForgeError {
  return new ForgeError('PROCESS_START_FAILED', `Node ${process.versions.node} is too old for the broker.`, {
    detail: isOffline()
      ? 'Install Node 24, or run one command without FORGEPILOT_OFFLINE, which fetches a private one.'
      : 'Install Node 24 from https://nodejs.org, or try again once the npm registry can be reached.',
    recoverable: true,
  });
}

export function lacksNode(): boolean {
  return findSupportedNode(installRoot) === null;
}

/** Fetches a private Node for the broker, and says so on standard error. */
export async function fetchNode(): Promise<void> {
  if (!isOffline()) {
    const fetcher = spawn(process.execPath, [path.join(installRoot, 'scripts', 'fetch-node.js')], {
      env: { ...process.env, PATH: userPath(process.env.PATH ?? '') },
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    await once(fetcher, 'exit');
  }
  if (lacksNode()) throw missingNode();
}
