import path from 'node:path';
import { npmSucceeds, readJson, root, say, SetupError } from './run.js';

/** @typedef {{ version?: string, integrity?: string, optional?: boolean }} LockedPackage */

/**
 * npm records what it installed once it has finished, so a user's own `npm ci` counts and a broken one does not.
 * @param {string} folder
 */
export function isInstalled(folder) {
  /** @type {Record<string, LockedPackage> | undefined} */
  const installed = readJson(path.join(folder, 'node_modules/.package-lock.json'))?.packages;
  /** @type {Record<string, LockedPackage> | undefined} */
  const locked = readJson(path.join(folder, 'package-lock.json'))?.packages;
  if (!installed || !locked) return false;
  return Object.entries(locked).every(([place, wanted]) => {
    const present = installed[place];
    if (!present) return place === '' || wanted.optional;
    return present.version === wanted.version && present.integrity === wanted.integrity;
  });
}

/** @param {string} node */
export function ensureInstalled(node) {
  if (isInstalled(root)) return;
  say('Installing dependencies…');
  const args = [
    // The build needs the development dependencies, whatever NODE_ENV says.
    ...['ci', '--include=dev', '--include=optional', '--no-audit', '--no-fund', '--loglevel=error'],
    // Every native module ships prebuilt, and our own `prepare` may be what has called this.
    '--ignore-scripts',
    // An npm that runs this passes its own options on in variables.
    ...['--global=false', '--location=project', '--dry-run=false'],
  ];
  if (!npmSucceeds(node, args)) {
    throw new SetupError('The dependencies could not be installed. npm says why above; then run this again.');
  }
}
