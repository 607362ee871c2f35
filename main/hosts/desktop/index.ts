// The broker as Electron's main process. It has no top-level await: `ready` fires only after this module has run.
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { app, BrowserWindow, dialog, Menu, type MessageBoxOptions, utilityProcess } from 'electron';
import { toErrorData } from '@shared/errors';
import { callerFromEnvironment } from '@shared/node/caller';
import { brokerEnvironment } from '@shared/node/command-environment';
import { findDataFolder } from '@shared/node/data-folder';
import { startBroker } from '../../broker';
import type { BrokerHandle, Host } from '../../host';
import { listenOnSocket, type SocketServer } from '../socket';
import { serveWeb } from '../web';
import { asWorker } from './channels';
import { folderArgument, takeOver, userEnvironment, withoutAppImage } from './launch';
import { menuTemplate } from './menu';
import { QuitGuard, type QuitQuestion } from './quit-guard';
import { confinePages, servePages } from './security';
import { WorkbenchWindow } from './window';
import { wordsFor } from './words';

/** On macOS an app stays, and its tasks run on, without a window. */
const endsWithWindow = process.platform !== 'darwin';

async function confirmQuit(question: QuitQuestion): Promise<boolean> {
  const options: MessageBoxOptions = {
    type: 'question',
    ...question,
    defaultId: 0,
    cancelId: 0,
    noLink: true,
  };
  const [window] = BrowserWindow.getAllWindows();
  const { response } = await (window ? dialog.showMessageBox(window, options) : dialog.showMessageBox(options));
  return response !== options.cancelId;
}

/** Makes this process the data folder's broker. From then on, quitting stops the broker first. */
async function hostBroker(dataFolder: string, env: NodeJS.ProcessEnv, guard: QuitGuard): Promise<BrokerHandle> {
  let socket: SocketServer | undefined = undefined;
  const host: Host = {
    kind: 'desktop',
    forkWorker: (entry) =>
      asWorker(
        utilityProcess.fork(entry, [], {
          serviceName: `ForgePilot ${path.basename(path.dirname(entry))}`,
          env: brokerEnvironment(env),
          // The app may have been started in a project, and Windows looks for programs in the working folder first.
          cwd: path.parse(entry).root,
          // A worker's own output could quote prompts or files.
          stdio: 'ignore',
        }),
      ),
    serveWeb,
    exit({ restart }) {
      guard.release();
      // An AppImage's program lies in a mount that ends with this process.
      if (restart) app.relaunch({ execPath: process.env.APPIMAGE ?? process.execPath, args: process.argv.slice(1) });
      void Promise.resolve(socket?.close()).finally(() => app.quit());
    },
  };
  const { quit, takeOver: words } = wordsFor(app.getLocale());
  const mayEndShells = (): Promise<boolean> =>
    confirmQuit({ message: words.question, detail: quit.terminals, buttons: [words.stay, words.leave] });
  const broker = await takeOver(dataFolder, () => startBroker(host, dataFolder), mayEndShells);
  guard.protect(broker);
  app.on('before-quit', (event) => guard.onQuit(event));
  socket = await listenOnSocket(broker, dataFolder);
  return broker;
}

function installMenu(window: WorkbenchWindow, guard: QuitGuard): void {
  const template = menuTemplate(window.words, {
    isMac: process.platform === 'darwin',
    isPackaged: app.isPackaged,
    openFolder: () => void window.chooseFolder().then((folder) => folder !== null && window.show(folder)),
    reload: () => void guard.leavePage(() => window.reload()),
  });
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

async function openWorkbench(dataFolder: string): Promise<WorkbenchWindow> {
  const [launchedWith] = await Promise.all([userEnvironment(process.env), app.whenReady()]);
  const env = withoutAppImage(launchedWith);
  const caller = callerFromEnvironment(env);
  const guard = new QuitGuard(confirmQuit);
  const broker = await hostBroker(dataFolder, env, guard);
  servePages();
  const window = new WorkbenchWindow(
    (channel) => broker.attach(channel, caller),
    (changed) => installMenu(changed, guard),
  );
  guard.page = window;
  installMenu(window, guard);
  app.on('activate', () => window.show());
  app.on('window-all-closed', () => endsWithWindow && app.quit());
  app.on('browser-window-created', (_event, made) =>
    made.on('close', (event) => (endsWithWindow ? guard.onQuit(event) : guard.onClose(event, () => made.destroy()))),
  );
  return window;
}

function giveUp(error: unknown): void {
  const { code, message, detail, context } = toErrorData(error);
  // The user has just chosen to keep the shells.
  if (context?.runsShells) return app.exit(0);
  // The setting is in the data folder, which may be what failed. The locale is known only once the app is ready.
  const { cannotStart } = wordsFor(app.isReady() ? app.getLocale() : 'en');
  dialog.showErrorBox(cannotStart, `${message} (${code})\n\n${detail}`);
  app.exit(1);
}

function start(): void {
  const dataFolder = findDataFolder();
  // Electron's lock belongs to this folder, so there is one instance for each data folder.
  const windowData = path.join(dataFolder, 'window');
  mkdirSync(windowData, { recursive: true, mode: 0o700 });
  app.setPath('userData', windowData);
  if (!app.requestSingleInstanceLock()) return app.quit();

  // Windows shows notifications only under the id that the installer gave the app's shortcut.
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? 'dev.forgepilot.app' : process.execPath);
  confinePages();
  const workbench = openWorkbench(dataFolder);
  const show = (folder: string | null): void => void workbench.then((window) => window.show(folder)).catch(giveUp);
  app.on('second-instance', (_event, argv, workingFolder) => show(folderArgument(argv, workingFolder)));
  show(folderArgument(process.argv, process.cwd()));
}

try {
  start();
} catch (error) {
  giveUp(error);
}
