// What the desktop app does before it has a window. Free of electron, so that it can be tested without it.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { shellEnv } from 'shell-env';
import { ForgeError } from '@shared/errors';
import { displaceBroker, findBroker } from '@shared/node/broker-client';
import { commandEnvironment } from '@shared/node/command-environment';
import { readBuildId } from '@shared/node/installation';
import { OPEN_FOLDER_SWITCH } from '@shared/node/launch';

/** A shell profile that waits for input must not keep the window from opening. */
const LOGIN_SHELL_TIMEOUT_MS = 5000;
/** Longer than another broker takes to start, or to let its tool calls finish and stop. */
const TAKEOVER_TIMEOUT_MS = 60_000;
const POLL_INTERVAL_MS = 100;

export function folderArgument(argv: string[], workingFolder: string): string | null {
  const folder = argv.find((word) => word.startsWith(OPEN_FOLDER_SWITCH))?.slice(OPEN_FOLDER_SWITCH.length);
  return folder ? path.resolve(workingFolder, folder) : null;
}

/** An app started from a dock or a menu lacks the `PATH` and the toolchains that the user's shell profile sets. */
export async function userEnvironment(
  env: NodeJS.ProcessEnv,
  platform: string = process.platform,
): Promise<NodeJS.ProcessEnv> {
  // A terminal's own environment is better still: it has whatever the user activated there.
  if (env.TERM && env.TERM !== 'dumb' && env.TERM !== 'linux') return env;
  const login = await Promise.race([shellEnv().catch(() => ({})), sleep(LOGIN_SHELL_TIMEOUT_MS, {}, { ref: false })]);
  // On macOS it is the terminal that sets a locale, and without one a shell garbles all but ASCII.
  return { ...(platform === 'darwin' && { LANG: 'en_US.UTF-8' }), ...env, ...commandEnvironment(login) };
}

/** An AppImage puts its own folders first in the search paths, and a project's commands must not load its libraries. */
export function withoutAppImage(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const { APPIMAGE, APPDIR, ...cleaned } = env;
  if (!APPIMAGE || !APPDIR) return env;
  for (const name of ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR']) {
    const kept = env[name]?.split(':').filter((folder) => folder && !`${folder}/`.startsWith(`${APPDIR}/`));
    if (kept?.length) cleaned[name] = kept.join(':');
    else Reflect.deleteProperty(cleaned, name);
  }
  return cleaned;
}

/** Calls `start` until it gets the data folder, asking a background broker that holds it to stop. */
export async function takeOver<Started>(
  dataFolder: string,
  start: () => Promise<Started | null>,
  mayEndShells?: () => Promise<boolean>,
): Promise<Started> {
  let deadline = Date.now() + TAKEOVER_TIMEOUT_MS;
  async function ask(): Promise<boolean> {
    const answer = await mayEndShells?.();
    // The user may have taken any time over it.
    deadline = Date.now() + TAKEOVER_TIMEOUT_MS;
    return answer === true;
  }
  while (Date.now() < deadline) {
    const started = await start();
    if (started) return started;
    const running = await findBroker(dataFolder);
    if (running) await displaceBroker(running, readBuildId(), ask);
    else await sleep(POLL_INTERVAL_MS);
  }
  throw new ForgeError('PROCESS_START_FAILED', `Another broker holds "${dataFolder}" and cannot be reached.`, {
    detail: 'End that ForgePilot process and start the app again.',
    recoverable: true,
  });
}
