export interface ShellRequest {
  id: string;
  /** Where its output goes. It exists. */
  folder: string;
  /** The setting: a program with its arguments, or empty for the user's own shell. */
  shell: string;
  cwd: string;
  env: Record<string, string>;
  columns: number;
  rows: number;
}

export interface OutputRequest {
  offset: number;
  /** Waits a while for output, and begins at most this far before the end. */
  followBytes?: number;
}

export interface OutputChunk {
  offset: number;
  base64: string;
  size: number;
  modes: string;
}

/** A call about a shell that has ended does nothing, and returns null. */
export interface ExecTerminalsProtocol {
  /** Returns the shell's name. */
  startShell(params: ShellRequest): string;
  /** Returns the exit code, once the output is on disk and the processes are gone. Call it once for each shell. */
  awaitShell(params: { id: string }): number | null;
  readShell(params: { id: string } & OutputRequest): OutputChunk | null;
  writeShell(params: { id: string; keystrokes: string; isBinary: boolean }): null;
  resizeShell(params: { id: string; columns: number; rows: number }): null;
  killShell(params: { id: string }): null;
  /** By id, the program in the foreground of each shell that runs one. */
  foregroundPrograms(params: null): Record<string, string>;
}
