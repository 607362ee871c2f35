import type { HookDefinition } from '../domain/hooks';
import type { HookValue } from '../domain/hook-terms';
import type { CommandOutcome, Confinement, ExecScope } from './exec';

export interface HookRequest {
  scope: ExecScope;
  words: string[];
  values: Record<HookValue, string>;
  /** For its standard input. */
  input: string;
  timeoutMs: number;
  sandbox: Confinement | null;
  /** It starts in an empty folder, where no tool finds the project's code or configuration by itself. */
  isApart: boolean;
  /** What `${CLAUDE_PROJECT_DIR}` stands for, except in the name of a script. */
  projectFolder: string;
  isGuard: boolean;
  mayWrite: boolean;
  pluginFolder?: string;
  /** The user wrote its command, so the sandbox shows its scripts wherever they are. */
  isUsersOwn: boolean;
  /** The digest of the scripts that the user accepted. */
  consent?: string;
  /** The file that the model has just written. With `runsOnEdits`, the hook will run after its next edit too. */
  edited?: { path: string; runsOnEdits: boolean };
}

export interface HookEnding extends Pick<CommandOutcome, 'exitCode' | 'error' | 'durationMs' | 'denials'> {
  stdout: string;
  stderr: string;
  /** What it did to the edited file, for the model. */
  change: string;
}

export interface HookScripts {
  /** Relative to the project. */
  files: string[];
  digest: string;
}

export interface ExecHooksProtocol {
  /** Null where there is no such file. With `within`, the path is relative to that folder and may not leave it. */
  readHooks(params: { source: { path: string; within?: string } | { text: string } }): HookDefinition[] | null;
  /** For each command, the project's scripts that it runs. */
  digestHookScripts(params: { projectPath: string; commands: string[][] }): HookScripts[];
  findHookFiles(params: { home: string }): { tool: string; path: string }[];
  runHook(params: HookRequest): HookEnding;
}
