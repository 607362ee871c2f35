import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { findOnPath, packageScript, root, say, SetupError, succeeds } from './run.js';

/** The headless shell comes first, because the tests take a third less time in it. */
const browserNames = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'microsoft-edge',
];

export class NoBrowser extends SetupError {}

export const findInstalled = () => browserNames.map(findOnPath).find(Boolean);

/** @param {string} node */
function findPlaywrights(node) {
  const script = "require('@playwright/test').chromium.executablePath()";
  const browser = spawnSync(node, ['--print', script], { cwd: root, encoding: 'utf8' }).stdout.trim();
  // Only root can add the system libraries that it needs, so it may be there and not start.
  return existsSync(browser) && (process.platform !== 'linux' || succeeds(browser, ['--version'], { stdio: 'ignore' }))
    ? browser
    : undefined;
}

/** @param {string} node */
function install(node) {
  const isRoot = process.getuid?.() === 0;
  say('No Chromium was found. Installing one for the browser tests…');
  if (isRoot && findOnPath('apt-get')) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    succeeds('apt-get', ['update', '-qq'], { env });
    succeeds('apt-get', ['install', '-qq', '--yes', '--no-install-recommends', 'chromium-headless-shell'], { env });
    // Ubuntu has no such package, and its Chromium is a snap.
    const browser = findInstalled();
    if (browser && succeeds(browser, ['--version'])) return browser;
  }
  const playwright = packageScript('@playwright/test', 'playwright');
  succeeds(node, [playwright, 'install', 'chromium', ...(isRoot ? ['--with-deps'] : [])]);
  return findPlaywrights(node);
}

/**
 * The path of a browser for Playwright: the one in FORGEPILOT_BROWSER, one that is installed, or a new one.
 * @param {string} node
 */
export function ensureBrowser(node) {
  const named = process.env.FORGEPILOT_BROWSER;
  if (named) {
    const browser = path.basename(named) === named ? findOnPath(named) : path.resolve(named);
    if (browser && existsSync(browser)) return browser;
    throw new SetupError(`FORGEPILOT_BROWSER names "${named}", which does not exist. Correct it or unset it.`);
  }
  const browser = findInstalled() ?? findPlaywrights(node) ?? install(node);
  if (browser) return browser;
  throw new NoBrowser('No browser could be installed. Install Chromium or Chrome, or name one in FORGEPILOT_BROWSER.');
}
