import type { ErrorData } from '../errors';

/** What a background broker tells the command that started it. `locked` means that another broker has the folder. */
export type LaunchReport = { outcome: 'listening' | 'locked' } | { outcome: 'failed'; error: ErrorData };

/** The desktop app's argument for a folder to open. It is one word, because Chromium reorders a second instance's. */
export const OPEN_FOLDER_SWITCH = '--open-folder=';
