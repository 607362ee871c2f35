import type { Revealed } from '../domain/files';

export interface ExecFilesProtocol {
  showInFileManager(params: { path: string; env: Record<string, string> }): Revealed;
}
