// npm's `prepare`: builds when npm packs or links this folder, as it does to install from a git URL.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import { prepare } from './bootstrap/build.js';
import { main, root } from './bootstrap/run.js';

/**
 * For `npm install --global GIT_URL`, npm runs a second npm in a temporary clone. That one inherits `--global`, and
 * replaces the package's folder with a link to the clone, which is then deleted with all that was unpacked into it.
 * This puts the folder back. The manifest's `bundleDependencies` makes npm wait for it before it unpacks the rest.
 */
function undoLinkToTemporaryClone() {
  const { _PACOTE_NO_PREPARE_: isSecondNpm, npm_config_global_prefix: prefix } = process.env;
  if (!isSecondNpm || !prefix) return;
  const folder = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'forgepilot');
  if (!existsSync(folder) || realpathSync(folder) !== root) return;
  unlinkSync(folder);
  mkdirSync(folder);
}

// A plain `npm ci` or `npm install` runs this too, but without the variable: whatever follows it will build.
if (process.env.npm_package_resolved) {
  await main(() => {
    prepare();
    undoLinkToTemporaryClone();
  });
}
