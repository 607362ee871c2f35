import type { ExecScope } from './exec';

export interface ExecComposerProtocol {
  /** Null where there is neither, and for a path that leaves the project. It reads no content. */
  kindOfEntry(params: { scope: ExecScope; path: string }): 'file' | 'folder' | null;
}
