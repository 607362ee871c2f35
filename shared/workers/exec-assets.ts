import type { LogLine } from '../api/assets';
import type { LogLevel } from '../domain/asset-terms';
import type { ExecScope, TreePair } from './exec';

export interface TaskLogQuery {
  folder: string;
  taskId: string;
  /** Files that were last written before this time hold nothing of the task. */
  since: string;
  level?: LogLevel;
  text?: string;
}

export interface ExecAssetsProtocol {
  /** Writes the change as an artifact, less the files that `scope.shown` calls sensitive, which it names. */
  writeShownPatch(params: TreePair & { scope: ExecScope }): { artifact: string; leftOut: string[] };
  /** The newest entries that fit in `maxBytes`, oldest first. */
  readTaskLog(params: TaskLogQuery & { maxBytes: number }): { lines: LogLine[]; total: number };
  /** Writes all of the entries to `file`, one JSON object a line. */
  copyTaskLog(params: TaskLogQuery & { file: string }): null;
}
