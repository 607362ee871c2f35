// As much of Electron's main process as the desktop host uses, on plain Node, after Electron's documentation. It shows
// that the packed host starts and finds its files. It cannot show how Electron itself behaves.
import { fork } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { readFile } from 'node:fs/promises';

const nothing = () => {};
const pageHandlers = new Map();

export const app = Object.assign(new EventEmitter(), {
  isPackaged: true,
  commandLine: { hasSwitch: () => false, appendSwitch: nothing },
  enableSandbox: nothing,
  setPath: nothing,
  requestSingleInstanceLock: () => true,
  whenReady: async () => {},
  isReady: () => true,
  getLocale: () => 'en',
  exit: (code) => process.exit(code),
  quit() {
    let isPrevented = false;
    app.emit('before-quit', { preventDefault: () => (isPrevented = true) });
    if (!isPrevented) process.exit();
  },
});
process.on('SIGTERM', app.quit);

export const utilityProcess = {
  fork(entry, args, { env, cwd }) {
    const execArgv = ['--import', import.meta.resolve('./parent-port.js')];
    const child = fork(entry, args, { env, cwd, execArgv, serialization: 'advanced' });
    return Object.assign(child, { postMessage: (message) => child.send(message, nothing) });
  },
};

export class BrowserWindow extends EventEmitter {
  static getAllWindows = () => [];
  webContents = new EventEmitter();
  isDestroyed = () => false;
  isVisible = () => true;

  constructor({ webPreferences }) {
    super();
    this.preload = webPreferences.preload;
  }

  /** Asks for the page and all that it links to, and tells the test what came back. */
  async loadURL(address) {
    const get = (url) => pageHandlers.get(url.protocol)(new Request(url));
    const page = await get(new URL(address));
    const links = [...(await page.text()).matchAll(/(?:src|href)="([^"]+)"/g)].map(
      ([, link]) => new URL(link, address),
    );
    const statuses = (await Promise.all(links.map(get))).map(({ status }) => status);
    const policy = page.headers.get('content-security-policy');
    process.send({ statuses: [...new Set(statuses)], policy, preload: this.preload });
  }
}

export const protocol = {
  registerSchemesAsPrivileged: nothing,
  handle: (scheme, handler) => pageHandlers.set(`${scheme}:`, handler),
};
export const net = { fetch: async (url) => new Response(await readFile(new URL(url))) };
export const session = {
  defaultSession: Object.assign(new EventEmitter(), {
    setPermissionRequestHandler: nothing,
    setPermissionCheckHandler: nothing,
    setSpellCheckerEnabled: nothing,
  }),
};
// The second button is the one that quits.
export const dialog = { showErrorBox: console.error, showMessageBox: async () => ({ response: 1 }) };
export const ipcMain = Object.assign(new EventEmitter(), { handle: nothing });
export const Menu = { buildFromTemplate: nothing, setApplicationMenu: nothing };
export const MessageChannelMain = null;
export const shell = null;
