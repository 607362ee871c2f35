// The bootstrap runs before anything is installed, on the user's own Node 20, so it uses nothing but Node.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = path.resolve(fileURLToPath(import.meta.url), '../../..');

/** A failure that the user can act on. It is shown without a stack trace. */
export class SetupError extends Error {}

/**
 * Standard output is kept for the command itself, whose `--json` must stand alone.
 * @param {string} message
 */
export function say(message) {
  console.error(message);
}

/**
 * @param {string} file
 * @returns {any} Null if the file is missing or is not JSON.
 */
export function readJson(file) {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    return null;
  }
}

/**
 * Runs a program in the repository, with its output on standard error.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function succeeds(program, args, options) {
  return spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

/**
 * @param {string} name
 * @returns {string | undefined}
 */
export function findOnPath(name) {
  const file = process.platform === 'win32' && !name.endsWith('.exe') ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders.map((folder) => path.join(folder, file)).find(existsSync);
}

/**
 * Runs npm's own script where it can be found, because `npm.cmd` on Windows needs a shell.
 * @param {string} node
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function npmSucceeds(node, args, options) {
  const besideNode = ['node_modules', '../lib/node_modules'].map((folder) =>
    path.join(path.dirname(process.execPath), folder, 'npm/bin/npm-cli.js'),
  );
  const script = [process.env.npm_execpath ?? '', ...besideNode].find(
    (file) => path.basename(file) === 'npm-cli.js' && existsSync(file),
  );
  return script ? succeeds(node, [script, ...args], options) : succeeds('npm', args, options);
}

/**
 * The script behind one of an installed package's commands.
 * @param {string} packageName
 * @param {string} command
 */
export function packageScript(packageName, command) {
  const folder = path.join(root, 'node_modules', packageName);
  const { bin } = readJson(path.join(folder, 'package.json'));
  return path.join(folder, typeof bin === 'string' ? bin : bin[command]);
}

/** @param {() => void | Promise<void>} script */
export async function main(script) {
  try {
    await script();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    say(error.message);
    process.exitCode = 1;
  }
}
