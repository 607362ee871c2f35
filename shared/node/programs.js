// Where the programs that run ForgePilot are. Plain JavaScript, because the bootstrap needs it before any build.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

/**
 * Whether the libraries run on this Node: they ask for 22.13, or 24.11 and later.
 * @param {string} version
 */
export function isSupportedNode(version) {
  const [major = 0, minor = 0] = version.replace(/^v/, '').split('.').map(Number);
  return major > 24 || (major === 24 && minor >= 11) || (major === 22 && minor >= 13);
}

/**
 * The Node in a folder that conda-forge's or npm's package was unpacked to, or null.
 * @param {string} folder
 */
export function nodeIn(folder) {
  return ['bin/node', 'bin/node.exe', 'node.exe'].map((file) => path.join(folder, file)).find(existsSync) ?? null;
}

/** @param {string} root */
export function privateNodeFolder(root) {
  return path.join(root, '.runtime', 'node');
}

/** Holds the private Node of the installed npm package, and of a clone that cannot be written to. */
export function usersNodeFolder() {
  const cache = process.platform === 'win32' ? process.env.LOCALAPPDATA : process.env.XDG_CACHE_HOME;
  // A relative folder would let the project in which a command is typed supply the Node.
  return path.join(cache && path.isAbsolute(cache) ? cache : path.join(homedir(), '.cache'), 'forgepilot', 'node');
}

/**
 * This Node if it is new enough, else the private one; null if the bootstrap has not fetched that yet.
 * @param {string} root
 */
export function findSupportedNode(root) {
  if (isSupportedNode(process.version)) return process.execPath;
  return nodeIn(privateNodeFolder(root)) ?? nodeIn(usersNodeFolder());
}

/**
 * conda-forge's Node has no start-up snapshot built in, and would compile its own library in every process. The
 * bootstrap makes one beside it, where it cannot outlast the only binary that can read it.
 * @param {string} node
 */
export function snapshotFile(node) {
  return path.join(path.dirname(node), 'forgepilot-snapshot.blob');
}

/**
 * What to put before a script so that this Node starts quickly.
 * @param {string} node
 */
export function snapshotArguments(node) {
  return existsSync(snapshotFile(node)) ? [`--snapshot-blob=${snapshotFile(node)}`] : [];
}

/**
 * Electron's binary, or null. The package is not asked, because importing it starts a download.
 * @param {string} root
 * @param {NodeJS.ProcessEnv} env
 */
export function findElectron(root, env = process.env) {
  const folder = path.join(root, 'node_modules', 'electron');
  const pathFile = path.join(folder, 'path.txt');
  const name = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron';
  const binary = path.join(env.ELECTRON_OVERRIDE_DIST_PATH || path.join(folder, 'dist'), name);
  return existsSync(binary) ? binary : null;
}

/** @param {NodeJS.ProcessEnv} env */
export function hasDisplay(env = process.env) {
  return process.platform === 'darwin' || process.platform === 'win32' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}
