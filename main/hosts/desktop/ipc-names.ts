/** The channels between the preload and the main process. */
export const ipcNames = {
  requestPort: 'forgepilot:request-port',
  port: 'forgepilot:port',
  chooseFolder: 'forgepilot:choose-folder',
  /** The page collects the folder that waits to be opened, so none is lost while it loads. */
  takeFolder: 'forgepilot:take-folder',
  folderWaiting: 'forgepilot:folder-waiting',
  showWindow: 'forgepilot:show-window',
  reportUnsaved: 'forgepilot:report-unsaved',
  reportLanguage: 'forgepilot:report-language',
} as const;
