import type { Lock } from './files';

/** A larger file gets the plain view. The index has the same limit. */
export const MAX_EDITED_BYTES = 2 * 1024 * 1024;
/** The rows in one page of a large or a binary file. */
export const PAGE_ROWS = 200;
/** The paths that one request may ask about. */
export const MAX_ASKED_PATHS = 200;

export const lockReasons: Record<Lock, string> = {
  role: 'Your role may not edit files.',
  untrusted: 'The project is not trusted for edits.',
  taskRuns: 'The task is at work on these files. Pause it, or wait for its change.',
  taskClosed: 'This task has no change that could be applied, so an edit would lead nowhere.',
  rejected: "You have rejected the task's change to this file, so an edit would be left out. Accept the file first.",
  notInChange: "This file cannot be part of the task's change, so an edit would be left out. Edit your own copy.",
  mode: 'The file is write-protected.',
  bytes: 'The file is in an encoding that could not be written back as it is.',
};
