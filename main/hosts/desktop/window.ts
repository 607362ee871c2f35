import { app, BrowserWindow, dialog, ipcMain, type IpcMainInvokeEvent, Menu, MessageChannelMain } from 'electron';
import { distPath } from '@shared/node/installation';
import type { Channel } from '@shared/rpc/channel';
import { APP_URL, isAppUrl } from './addresses';
import { portChannel } from './channels';
import { ipcNames } from './ipc-names';
import { textMenuTemplate } from './menu';
import { wordsFor } from './words';

/** A page that crashes again this soon after a reload would only keep crashing. */
const CRASH_LOOP_MS = 10_000;

/** The one window, and the few things that its page may ask of this process. */
export class WorkbenchWindow {
  /** Edits that would end with the page. */
  hasUnsavedEdits = false;
  /** In the app's locale, until the page says which language it shows. */
  words = wordsFor(app.getLocale());
  private window: BrowserWindow | null = null;
  private waitingFolder: string | null = null;
  private lastCrashAt = 0;

  constructor(attach: (channel: Channel) => void, onNewWords: (window: WorkbenchWindow) => void) {
    ipcMain.on(ipcNames.requestPort, (event) => {
      if (!this.isOwnPage(event)) return;
      const { port1, port2 } = new MessageChannelMain();
      attach(portChannel(port1));
      event.senderFrame?.postMessage(ipcNames.port, null, [port2]);
    });
    ipcMain.on(ipcNames.showWindow, (event) => {
      if (this.isOwnPage(event)) this.show();
    });
    ipcMain.on(ipcNames.reportUnsaved, (event, hasAny) => {
      if (this.isOwnPage(event)) this.hasUnsavedEdits = hasAny === true;
    });
    ipcMain.on(ipcNames.reportLanguage, (event, language) => {
      const words = wordsFor(String(language));
      if (!this.isOwnPage(event) || words === this.words) return;
      this.words = words;
      onNewWords(this);
    });
    ipcMain.handle(ipcNames.chooseFolder, (event) => (this.isOwnPage(event) ? this.chooseFolder() : null));
    ipcMain.handle(ipcNames.takeFolder, (event) => (this.isOwnPage(event) ? this.takeFolder() : null));
  }

  /** Brings the window to the front, and has its page open `folder`. */
  show(folder: string | null = null): void {
    if (folder !== null) this.waitingFolder = folder;
    if (!this.window) return this.create();
    if (this.window.isMinimized()) this.window.restore();
    this.window.show();
    if (folder !== null) this.window.webContents.send(ipcNames.folderWaiting);
  }

  reload(): void {
    this.window?.webContents.reload();
  }

  async chooseFolder(): Promise<string | null> {
    const options = { title: this.words.openFolder, properties: ['openDirectory' as const] };
    const choice = await (this.window ? dialog.showOpenDialog(this.window, options) : dialog.showOpenDialog(options));
    return choice.canceled ? null : (choice.filePaths[0] ?? null);
  }

  private takeFolder(): string | null {
    const folder = this.waitingFolder;
    this.waitingFolder = null;
    return folder;
  }

  private isOwnPage({ sender, senderFrame }: Pick<IpcMainInvokeEvent, 'sender' | 'senderFrame'>): boolean {
    return sender === this.window?.webContents && senderFrame?.parent === null && isAppUrl(senderFrame.url);
  }

  private create(): void {
    const window = new BrowserWindow({
      width: 1360,
      height: 860,
      minWidth: 900,
      minHeight: 560,
      // Shown once it is painted, so that a dark theme does not begin with a white flash.
      show: false,
      webPreferences: {
        preload: distPath('preload', 'index.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        webviewTag: false,
        spellcheck: false,
        devTools: !app.isPackaged,
      },
    });
    this.window = window;
    window.once('ready-to-show', () => window.show()).once('closed', () => (this.window = null));
    const forgetEdits = (): void => void (this.hasUnsavedEdits = false);
    window.once('closed', forgetEdits).webContents.on('did-navigate', forgetEdits);
    window.webContents.on('context-menu', (_event, target) => {
      const template = textMenuTemplate(this.words, target);
      if (template.length > 0) Menu.buildFromTemplate(template).popup({ window });
    });
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      if (reason !== 'clean-exit') this.recover(window, reason);
    });
    this.load(window);
  }

  private load(window: BrowserWindow): void {
    // 'ready-to-show' may never fire on Wayland. A page that failed is shown too, or there would be no window to close.
    const show = (): void => void (window.isDestroyed() || window.isVisible() || window.show());
    window.loadURL(APP_URL).then(show, show);
  }

  /** Tasks run in the broker, so a reload loses nothing. */
  private recover(window: BrowserWindow, reason: string): void {
    const isLoop = Date.now() - this.lastCrashAt < CRASH_LOOP_MS;
    this.lastCrashAt = Date.now();
    // Electron can crash if a page is loaded from within this event.
    setImmediate(() => {
      if (window.isDestroyed()) return;
      if (!isLoop) return this.load(window);
      window.show();
      const [message, detail] = [this.words.keepsCrashing(reason), this.words.afterCrash];
      void dialog.showMessageBox(window, { type: 'error', message, detail });
    });
  }
}
