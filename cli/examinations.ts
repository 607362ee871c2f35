// What `doctor` looks at. Each examination returns its finding, or throws the error that makes it a problem.
import { execFile } from 'node:child_process';
import { access, constants, stat } from 'node:fs/promises';
import { promisify } from 'node:util';
import { explainProblem } from '@shared/domain/sandbox-problems';
import { ForgeError, hasCode } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { commandEnvironment } from '@shared/node/command-environment';
import { installRoot } from '@shared/node/installation';
import { findElectron, findSupportedNode, hasDisplay } from '@shared/node/programs.js';
import { probeSandbox } from '@shared/node/sandbox-probe';
import { describeRestoration, localTime } from './broker/restoration';
import { isClone, missingNode, repairAdvice } from './setup';
import { typed } from './views/next-steps';

export interface Finding {
  /** A `warning` is something that ForgePilot works without. */
  status: 'ok' | 'warning' | 'problem';
  message: string;
  /** How to get what is missing, or an empty string. */
  detail: string;
}

/** Printing a version takes milliseconds, unless the program is stuck. */
const VERSION_TIMEOUT_MS = 10_000;
/** The first with `rev-parse --path-format` and `GIT_CONFIG_COUNT`. */
const OLDEST_GIT = '2.31';

const ok = (message: string): Finding => ({ status: 'ok', message, detail: '' });
export const warning = (message: string, detail = ''): Finding => ({ status: 'warning', message, detail });

async function versionOf(program: string, howToGet: string): Promise<string> {
  try {
    const options = { cwd: installRoot, env: commandEnvironment(process.env), timeout: VERSION_TIMEOUT_MS };
    const { stdout } = await promisify(execFile)(program, ['--version'], options);
    return /\d+(\.\d+)+/.exec(stdout)?.[0] ?? 'an unknown version';
  } catch (error) {
    const cause = hasCode(error, 'ENOENT') ? 'was not found' : 'does not run';
    throw new ForgeError('PROCESS_START_FAILED', `${program} ${cause}.`, { detail: howToGet, recoverable: true });
  }
}

export async function examineNode(): Promise<Finding> {
  const node = findSupportedNode(installRoot);
  if (node === process.execPath) return ok(process.versions.node);
  if (!node) throw missingNode();
  const detail = `Delete ${node}, and the next command fetches it again. Or install Node 24.`;
  return ok(`${process.versions.node}, and a private ${await versionOf(node, detail)} for the broker`);
}

export async function examineGit(): Promise<Finding> {
  const detail = 'Install it with your package manager, or from https://git-scm.com/downloads.';
  const version = await versionOf('git', detail);
  if (version.localeCompare(OLDEST_GIT, 'en', { numeric: true }) >= 0) return ok(version);
  throw new ForgeError('PROCESS_START_FAILED', `git ${version} is too old: tasks need ${OLDEST_GIT} or later.`, {
    detail,
    recoverable: true,
  });
}

export async function examineRipgrep(broker: Broker | null): Promise<Finding> {
  const chosen = (await broker?.call('settings.get', {}))?.ripgrepPath;
  const detail = `${repairAdvice()}, or name a working one with "${typed('config set ripgrepPath PATH')}".`;
  const bundled = (): Promise<string> =>
    import('@vscode/ripgrep').then(
      ({ rgPath }) => rgPath,
      () => 'The bundled ripgrep',
    );
  return ok(`${await versionOf(chosen || (await bundled()), detail)}, ${chosen || 'bundled'}`);
}

/** Each has a binary for every system, which an install with `--omit=optional` or on a rare system lacks. */
const nativeModules: [purpose: string, load: () => Promise<unknown>][] = [
  ['terminals', () => import('node-pty')],
  ['watching files', () => import('@parcel/watcher')],
  ['the keychain', () => import('@napi-rs/keyring')],
  ['semantic search', () => import('sqlite-vec').then(({ getLoadablePath }) => getLoadablePath())],
];

export async function examineNativeModules(): Promise<Finding> {
  const loads = await Promise.allSettled(nativeModules.map(([, load]) => load()));
  const lost = nativeModules.filter((_, index) => loads[index]?.status === 'rejected').map(([purpose]) => purpose);
  if (lost.length === 0) return ok('all native modules load');
  return warning(
    `No native module loads for: ${lost.join(', ')}.`,
    `${repairAdvice()}, without npm's "--omit=optional". If that does not help, there is none for this system.`,
  );
}

export async function examineSandbox(): Promise<Finding> {
  const { mechanism, problem } = await probeSandbox(commandEnvironment(process.env).PATH);
  if (mechanism) return ok(mechanism.name);
  const { message, detail } = explainProblem(problem);
  return warning(`None, so commands run unconfined. ${message}`, detail);
}

export async function examineFolder(folder: string): Promise<Finding> {
  try {
    await access(folder, constants.R_OK | constants.W_OK);
    if ((await stat(folder)).isDirectory()) return ok(folder);
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return warning(`${folder} does not exist yet.`, 'The broker makes it as it starts.');
  }
  throw new ForgeError('IO_ERROR', `${folder} is not a folder that you can write to.`, {
    detail: 'Repair its permissions, or set FORGEPILOT_HOME to another folder.',
    recoverable: true,
  });
}

export async function examineBroker(broker: Broker): Promise<Finding> {
  const { pid, build, host } = (await broker.call('system.status', {})).broker;
  return ok(`${build.version}, ${host}, process ${pid}`);
}

export async function examineDatabase(broker: Broker): Promise<Finding> {
  const { newestBackupAt, restoration } = await broker.call('recovery.overview', {});
  if (restoration)
    return warning(describeRestoration(restoration), 'Delete the damaged file once you no longer need it.');
  return ok(newestBackupAt ? `last backed up ${localTime(newestBackupAt)}` : 'not backed up yet');
}

export async function examineKeychain(broker: Broker): Promise<Finding> {
  if ((await broker.call('models.overview', {})).keychainAvailable) return ok('available');
  return warning(
    'None, so keys cannot be saved.',
    'Set FORGEPILOT_API_KEY instead, or on Linux start a Secret Service such as gnome-keyring.',
  );
}

export async function examineModel(broker: Broker): Promise<Finding> {
  const { active } = await broker.call('models.overview', {});
  if (!active) return warning('None is set up.', `Run "${typed('models add')}". The demo needs none.`);
  const { callsTools, latencyMs } = await broker.call('models.test', {});
  if (callsTools) return ok(`${active.model}, answered in ${latencyMs} ms`);
  return warning(`${active.model} answers, but did not call a tool.`, 'Choose a model that supports tool calls.');
}

export function examineElectron(): Finding {
  const binary = findElectron(installRoot);
  if (binary && hasDisplay()) return ok(binary);
  if (binary) return warning('There is no display, so the workbench opens in a browser.');
  if (!isClone()) {
    return warning(
      'The npm package has none, so the workbench opens in a browser.',
      'For the desktop app, use its installer, or run "npm start" in a clone.',
    );
  }
  return warning(
    'Not downloaded, so the workbench opens in a browser.',
    `For the desktop app, run "npm run fetch-electron" in ${installRoot}.`,
  );
}
