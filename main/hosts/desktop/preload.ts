import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { type DesktopBridge, PORT_MESSAGE } from '@shared/api/desktop-bridge';
import { ipcNames } from './ipc-names';

declare const window: { postMessage(message: string, targetOrigin: string, transfer: unknown[]): void };

// A MessagePort cannot cross the context bridge, but it can be posted to the page. "/" means this origin only.
ipcRenderer.on(ipcNames.port, ({ ports }) => window.postMessage(PORT_MESSAGE, '/', ports));

const bridge: DesktopBridge = {
  requestPort: () => ipcRenderer.send(ipcNames.requestPort),
  chooseFolder: () => ipcRenderer.invoke(ipcNames.chooseFolder) as Promise<string | null>,
  pathOf: (file) => webUtils.getPathForFile(file),
  showWindow: () => ipcRenderer.send(ipcNames.showWindow),
  reportUnsaved: (hasAny) => ipcRenderer.send(ipcNames.reportUnsaved, hasAny),
  reportLanguage: (language) => ipcRenderer.send(ipcNames.reportLanguage, language),
  onOpenFolder(listener) {
    async function takeFolder(): Promise<void> {
      const folder = (await ipcRenderer.invoke(ipcNames.takeFolder)) as string | null;
      if (folder !== null) listener(folder);
    }
    ipcRenderer.on(ipcNames.folderWaiting, () => void takeFolder());
    void takeFolder();
  },
};

contextBridge.exposeInMainWorld('forgepilot', bridge);
