import { spawn } from 'node:child_process';
import path from 'node:path';
import { ForgeError } from '@shared/errors';
import { brokerEnvironment } from '@shared/node/command-environment';
import { distPath, installRoot } from '@shared/node/installation';
import type { LaunchReport } from '@shared/node/launch';
import { findSupportedNode, snapshotArguments, snapshotFile } from '@shared/node/programs.js';
import { missingNode, repairAdvice } from '../setup';

/** A start takes about a second; this leaves room for a migration on a slow disk. */
const START_TIMEOUT_MS = 60_000;

function startFailure(cause: string, detail = `${repairAdvice()}.`): ForgeError {
  return new ForgeError('PROCESS_START_FAILED', `The broker could not start: ${cause}`, {
    detail,
    recoverable: true,
  });
}

/** Starts a background broker. Returns once it listens, or has found that another holds the data folder. */
export async function launchBroker(dataFolder: string): Promise<'listening' | 'locked'> {
  const node = findSupportedNode(installRoot);
  if (!node) throw missingNode();
  const fromSnapshot = snapshotArguments(node);
  const child = spawn(node, [...fromSnapshot, distPath('broker', 'index.js')], {
    // A process keeps its working folder busy, and this one outlives the command.
    cwd: path.parse(installRoot).root,
    env: { ...brokerEnvironment(process.env), FORGEPILOT_HOME: dataFolder },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    detached: true,
    windowsHide: true,
  });
  let errorOutput = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (errorOutput += text));
  const timer = setTimeout(() => child.kill('SIGKILL'), START_TIMEOUT_MS);
  try {
    const report = await new Promise<LaunchReport>((resolve, reject) => {
      child.once('message', resolve).on('error', (error) => reject(startFailure(error.message)));
      child.once('close', (code, signal) => {
        const thrown = /^\w*Error\b.*/m.exec(errorOutput)?.[0];
        if (child.killed || thrown) return reject(startFailure(thrown ?? 'it took too long.'));
        // Node says nothing that would lead to a damaged snapshot, and a repair leaves it in place.
        const detail = fromSnapshot.length > 0 ? `Delete ${snapshotFile(node)}, and try again.` : undefined;
        reject(startFailure(`it ended with ${signal ?? code}.`, detail));
      });
    });
    if (report.outcome === 'failed') throw ForgeError.from(report.error);
    return report.outcome;
  } finally {
    clearTimeout(timer);
    if (child.connected) child.disconnect();
    child.stderr?.destroy();
    child.unref();
  }
}
