/** All that the desktop preload gives the page, as `window.forgepilot`. In a browser it is absent. */
export interface DesktopBridge {
  /** Asks for a connection to the broker. Its MessagePort arrives in a window message whose data is `PORT_MESSAGE`. */
  requestPort(): void;
  /** The native folder dialog; null if it is dismissed. */
  chooseFolder(): Promise<string | null>;
  /** Hears of folders to open, from the menu or from a second `forgepilot open`. */
  onOpenFolder(listener: (path: string) => void): void;
  /** Where a dropped `File` is on disk; empty if it is not. */
  pathOf(file: File): string;
  /** Brings the window to the front, also from being minimised, which a page cannot do itself. */
  showWindow(): void;
  /** Whether the page holds edits that are stored nowhere, so that quitting asks first. */
  reportUnsaved(hasAny: boolean): void;
  /** The language that the page shows, which the menu and the native dialogs then take. */
  reportLanguage(language: string): void;
}

export const PORT_MESSAGE = 'forgepilot:port';
