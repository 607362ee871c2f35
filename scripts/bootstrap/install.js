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
  // The build needs the development dependencies, whatever NODE_ENV says.
  if (
    !npmSucceeds(node, ['ci', '--include=dev', '--include=optional', '--no-audit', '--no-fund', '--loglevel=error'])
  ) {
    throw new SetupError('The dependencies could not be installed. npm says why above; then run this again.');
  }
}
