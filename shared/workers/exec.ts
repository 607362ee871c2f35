import type { Change, FileSides } from '../domain/changes';
import type { Command } from '../domain/command-line';
import type { TaskBase } from '../domain/vocabulary';
import type { PathPatterns } from '../domain/path-rules';
import type { Denial, Mechanism } from '../domain/sandbox';
import type { ErrorData } from '../errors';
import type { ToolsOf } from '../tools';

/** Stored with the task, so later releases must read it. */
export interface Worktree {
  /** The top of the worktree. */
  path: string;
  /** The project's folder inside it; deeper than `path` where the project is a subfolder of its repository. */
  root: string;
  branch: string;
  /** The tree that the task started from. */
  baseTree: string;
  /** It is the user's own folder, and has no branch. */
  inPlace?: true;
}

/** Everything an exec worker knows of a task. It comes with each call, so a fresh worker can take over at any time. */
export interface ExecScope {
  taskId: string;
  tenant: string;
  /** Whether the tenant is one that the server is shared with. No dependency is then copied through a link that leaves its repository. */
  isGuest?: boolean;
  /** The real path of the user's folder. */
  projectPath: string;
  /** Null until the plan is approved, and again once the worktree is removed. */
  worktree: Worktree | null;
  /** Absolute folders under the data folder, made on first use. */
  folders: {
    /** For the project: the private git directory of a folder without git. */
    project: string;
    /** For this task's journals and other records. */
    task: string;
    /** Files that clients read by name. */
    artifacts: string;
    /** For all worktrees. This task's is named by its id. */
    worktrees: string;
  };
  /** The variables for git and for commands. The worker's own never reach them. */
  env: Record<string, string>;
  /** Set for whatever a model will be shown. */
  shown?: { paths: PathPatterns; maxReadBytes: number };
}

/** A base that was fixed earlier, whatever the user's files are by now. Stored with tasks and groups. */
export interface PinnedBase {
  tree: string;
  /** The user's last commit at that time. */
  head: { commit: string; tree: string } | null;
  /** What `tree` leaves out. */
  warnings: string[];
}

export interface TreePair {
  baseTree: string;
  tree: string;
}

/** Paths are relative to the project. Both trees are pinned under `refs/forgepilot/`. */
export interface Snapshot extends TreePair {
  changes: Change[];
}

/** What a sandbox lets one command do. */
/** What more is hidden from the commands of a stored token. */
export interface Isolation {
  /** The other tenants' roots. */
  closed: string[];
  serversHome: string;
  ownHome: string;
}

export interface Confinement {
  mechanism: Mechanism;
  /** Whether the workspace is closed to writes too. */
  readOnly: boolean;
  dataFolder: string;
  /** An `open` network is all but the denied domains. `offline`, no approval opens it. */
  network: { open: boolean; offline: boolean; allowed: string[]; denied: string[] };
  paths: PathPatterns;
  /** Patterns: of sensitive files that may be read, and of files that must not change. */
  grantedFiles: string[];
  frozenFiles: string[];
  /** Absolute paths that the user has opened to writes. */
  liftedWrites: string[];
  /** Absolute paths that can be neither read nor opened by an approval. */
  closed?: string[];
  /** Real paths that stay readable in a folder that is hidden, such as a hook's scripts. */
  readable?: string[];
  isolation?: Isolation;
}

export interface CommandRequest extends Command {
  scope: ExecScope;
  runId: string;
  cwd: string;
  timeoutMs: number;
  isCheck: boolean;
  /** Null runs it unconfined. */
  sandbox: Confinement | null;
  /** The granted secrets. */
  variables: Record<string, string>;
  /** Set for a background job. Later commands reach it at `port`. */
  job?: { port: number | null };
}

export interface JobStart {
  listens: boolean;
  excerpt: string;
}

export interface CommandOutcome {
  /** Null where it did not start or was ended by a signal. */
  exitCode: number | null;
  /** `PROCESS_START_FAILED`, `COMMAND_TIMEOUT` or `CANCELLED`; null where it ran to its own end. */
  error: ErrorData | null;
  durationMs: number;
  /** The output for the model, without escape sequences: all of it, or its start, its first failure and its end. */
  excerpt: string;
  denials: Denial[];
  /** For the user. */
  warning?: string;
}

/** An entry of the folder of worktrees. */
export interface StoredWorktree {
  /** For the kind `task`, the `taskId` of the scope that made it. */
  name: string;
  kind: 'task' | 'free' | 'preparing' | 'abandoned';
  path: string;
  /** Null where its record is missing or cannot be read. */
  holder: { projectPath: string; projectFolder: string; taskFolder: string } | null;
  /** False where no task has been given its files, or the task has given them back. */
  mayHoldWork: boolean;
  usedAt: string;
  bytes: number;
}

export type Scoped<Params = unknown> = Params & { scope: ExecScope };

export interface ExecProtocol {
  /** Fails with the cause where git is missing or cannot work with the project. Writes nothing. */
  checkGit(params: Scoped): null;
  runTool(params: Scoped<{ name: ToolsOf<'exec'>; args: unknown }>): string;

  /**
   * Makes the worktree on a task branch, with the project's dependencies, from a free slot where there is one. Safe to
   * repeat after being cut short.
   */
  createWorktree(params: Scoped<{ base: TaskBase | PinnedBase }>): { worktree: Worktree; warnings: string[] };
  /** Makes the user's own folder the task's workspace, and writes nothing there. */
  beginInPlace(params: Scoped): Worktree;
  /** Removes the worktree and its branch, also half-made ones, and frees its slot. The pinned trees stay. */
  removeWorktree(params: Scoped): null;
  /**
   * Leaves a free slot ready for the project's next task. Writes nothing in the project. For the shared worker.
   * `othersWaiting` counts the project's other tasks that may still want the slot prepared for them.
   */
  prepareSlot(params: Scoped & { othersWaiting: number }): null;
  /** Measures the tenant's entries of `folder`, and those whose tenant is unknown. For the shared worker. */
  listWorktrees(params: { folder: string; tenant: string }): StoredWorktree[];
  /** Whether the worktree is, or may be, neither as it began nor as `settledTree`. */
  holdsWork(params: Scoped<{ settledTree: string | null }>): boolean;
  /** Deletes a free or abandoned slot. False where a task has taken it first. */
  deleteFreeSlot(params: { folder: string; name: string }): boolean;
  /** Deletes a worktree with its slot and its branch. False where its task has used it since `usedAt`. */
  deleteOrphan(params: Scoped<{ usedAt: string }>): boolean;
  /** The worktree against its base or, without one, the user's uncommitted work against HEAD. */
  snapshot(params: Scoped): Snapshot;

  /**
   * Runs in the worktree and writes all output to the artifact `outputArtifact(runId)` as it comes. Files that a
   * check creates are by-products, and stay out of later snapshots.
   */
  runCommand(params: CommandRequest): CommandOutcome;
  /** Returns once a background job listens, or has had its time to start. Null if it has ended. */
  awaitJob(params: { runId: string }): JobStart | null;
  stopJob(params: { runId: string }): null;
  /** Ends the running commands with all their descendants, and returns once they are gone. */
  stopCommands(params: null): null;

  /** Writes the patch, byte for byte as `git apply` in the project's folder needs it, and names its artifact. */
  writePatch(params: Scoped<TreePair>): string;
  /** The patch as a model may see it: without sensitive files' content, and of bounded length. */
  describePatch(params: Scoped<TreePair>): string;
  writeFileSides(params: Scoped<TreePair & { change: Pick<Change, 'path' | 'from'> }>): FileSides;
}

/** The broker keeps these ids so that it can end the commands of a worker that is killed. */
export interface ExecHostProtocol {
  processStarted(params: { pid: number }): null;
  processEnded(params: { pid: number }): null;
  /** The worker removes it when it exits, which one that is killed cannot do. */
  temporaryFolderMade(params: { folder: string }): null;
}

export function outputArtifact(runId: string): string {
  return `output-${runId}.log`;
}
