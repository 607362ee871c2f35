import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ensureInstalled } from './install.js';
import { ensureNode } from './node.js';
import { root, say, SetupError, succeeds } from './run.js';

/** Holds the hash of the sources that `dist` was built from. */
export const sourcesStamp = path.join(root, 'dist', 'sources.sha256');

const sourceFolders = ['main', 'workers', 'cli', 'renderer', 'shared', 'migrations', 'editors'];
const sourceFiles = [
  'package.json',
  'package-lock.json',
  'tsconfig.base.json',
  'tsconfig.json',
  'scripts/bundle.js',
  'scripts/grammars.js',
  'scripts/notices.js',
];

/** Contents, not times: switching branches and back changes nothing, and a new build displaces the running broker. */
function hashSources() {
  const inFolders = sourceFolders.flatMap((folder) =>
    readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' }).map((file) => path.join(folder, file)),
  );
  const hash = createHash('sha256');
  for (const file of [...sourceFiles, ...inFolders].sort()) {
    const absolute = path.join(root, file);
    // An editor's lock file can be a link to nothing.
    if (statSync(absolute, { throwIfNoEntry: false })?.isFile())
      hash.update(`\0${file}\0`).update(readFileSync(absolute));
  }
  return hash.digest('hex');
}

/**
 * Does whatever is still needed for `dist` to run: fetches Node, installs and builds.
 * @param {{ rebuild?: boolean }} [options]
 * @returns {string} The Node for the broker and the tools.
 */
export function prepare({ rebuild = false } = {}) {
  const node = ensureNode();
  ensureInstalled(node);
  const sources = hashSources();
  if (rebuild || !existsSync(sourcesStamp) || readFileSync(sourcesStamp, 'utf8') !== sources) {
    say('Building…');
    if (!succeeds(node, ['scripts/bundle.js'])) throw new SetupError('The build failed. The cause is above.');
    writeFileSync(sourcesStamp, sources);
  }
  return node;
}
