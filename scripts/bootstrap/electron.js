import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { findElectron, hasDisplay } from '../../shared/node/programs.js';
import { packageScript, readJson, root, say } from './run.js';

/** Enough for about 120 MB on a modest line. Past it, the browser is a better welcome than more waiting. */
const UNASKED_TIMEOUT_MS = 120_000;
const failureFile = path.join(root, '.runtime', 'electron-failure.json');

const electronVersion = () => readJson(path.join(root, 'node_modules/electron/package.json')).version;

/**
 * Runs Electron's own installer, which checks the download against the sums in its package.
 * @param {string} node
 * @param {number} [timeout] In milliseconds.
 * @returns {string | null} Why it failed.
 */
export function downloadElectron(node, timeout) {
  say("Downloading Electron's binary…");
  const installer = packageScript('electron', 'install-electron');
  const { error, stderr } = spawnSync(node, [installer], { cwd: root, encoding: 'utf8', timeout });
  if (findElectron(root)) {
    rmSync(failureFile, { force: true });
    return null;
  }
  mkdirSync(path.dirname(failureFile), { recursive: true });
  writeFileSync(failureFile, JSON.stringify({ version: 1, electron: electronVersion() }));
  return error ? 'it took too long' : stderr.trim().split('\n')[0] || 'no binary arrived';
}

/**
 * Tries the download once for each version of Electron, and only where a window could open.
 * @param {string} node
 */
export function offerElectron(node) {
  const isOffline = /^(1|true)$/i.test(process.env.FORGEPILOT_OFFLINE?.trim() ?? '');
  if (isOffline || !hasDisplay() || findElectron(root) || readJson(failureFile)?.electron === electronVersion()) return;
  const failure = downloadElectron(node, UNASKED_TIMEOUT_MS);
  if (failure) say(`That failed (${failure}). "npm run fetch-electron" tries again.`);
}
