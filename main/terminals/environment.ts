import path from 'node:path';
import type { Caller } from '@shared/domain/caller';
import { installRoot } from '@shared/node/installation';

/** What npm, Electron and an AppImage set in order to run ForgePilot. `NPM_CONFIG_*` in capitals is the user's. */
const ofOurLaunch = /^(npm_.*|INIT_CWD|ELECTRON_.*|CHROME_DESKTOP|APPIMAGE|APPDIR|ARGV0|OWD|NODE_CHANNEL_.*)$/;
const setByNpm = /^(NODE|COLOR)$/;
/** These describe the terminal and the shell from which ForgePilot was started. */
const ofOuterTerminal =
  /^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|TERMCAP|TERM_.*|TMUX(_PANE)?|STY|WINDOW(ID)?|VTE_VERSION|WT_SESSION|(ITERM|KITTY|WEZTERM|VSCODE)_.*)$/;

/** The whole environment of the caller, unlike an agent's command, which gets an allowlist. */
export function terminalEnvironment(caller: Caller, dataFolder: string): Record<string, string> {
  const { identity, commandEnv, variables, offline, policy } = caller;
  const privateRuntime = path.join(installRoot, '.runtime', path.sep);
  const isUsers = ([name, value]: [string, string]): boolean =>
    !ofOurLaunch.test(name) &&
    !ofOuterTerminal.test(name) &&
    !('npm_execpath' in variables && setByNpm.test(name)) &&
    !value.startsWith(privateRuntime);
  return {
    ...Object.fromEntries(Object.entries(variables).filter(isUsers)),
    ...commandEnv,
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'ForgePilot',
    // So that `forgepilot`, typed there, reaches this broker as the same person and on the same terms.
    FORGEPILOT_HOME: dataFolder,
    FORGEPILOT_TENANT: identity.tenant,
    FORGEPILOT_USER: identity.user,
    FORGEPILOT_ROLE: identity.role,
    ...(offline && { FORGEPILOT_OFFLINE: '1' }),
    ...(policy && { FORGEPILOT_POLICY: policy }),
  };
}
