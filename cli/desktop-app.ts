import { spawn } from 'node:child_process';
import { installRoot } from '@shared/node/installation';
import { OPEN_FOLDER_SWITCH } from '@shared/node/launch';
import { findElectron, hasDisplay } from '@shared/node/programs.js';

/** A missing library, display or sandbox helper ends Electron well within this time. */
const EARLY_EXIT_MS = 3000;

/** Starts the desktop app, which outlives this command. Returns null, or why it could not. */
export function startDesktopApp(dataFolder: string, folder: string | undefined): Promise<string | null> {
  if (!hasDisplay()) return Promise.resolve('there is no display');
  const electron = findElectron(installRoot);
  if (!electron) return Promise.resolve("Electron's binary has not been downloaded");

  // An editor's terminal may set ELECTRON_RUN_AS_NODE, which would start plain Node in the app's place.
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env;
  const child = spawn(electron, [installRoot, ...(folder ? [OPEN_FOLDER_SWITCH + folder] : [])], {
    cwd: installRoot,
    env: { ...env, FORGEPILOT_HOME: dataFolder },
    stdio: 'ignore',
    detached: true,
  });
  child.unref();
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, EARLY_EXIT_MS, null);
    const settle = (reason: string | null): void => {
      clearTimeout(timer);
      resolve(reason);
    };
    child.on('error', (error) => settle(`Electron could not be run (${error.message})`));
    // A second instance hands its folder to the first and exits with 0.
    child.on('exit', (code, signal) => settle(code === 0 ? null : `Electron exited at once (${signal ?? code})`));
  });
}
