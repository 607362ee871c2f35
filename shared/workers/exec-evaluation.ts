import type { Caller } from '../domain/caller';
import type { Command } from '../domain/command-line';
import type { ExecScope } from './exec';

type Variables = Record<string, string>;

/** All of a SWE-bench instance that leaves the worker. Its patches, hints and lists of tests never do. */
export interface Instance {
  id: string;
  /** `owner/name`. */
  repository: string;
  commit: string;
  statement: string;
}

/** `from` is the path of a clone or, with `proxy`, a URL. */
export type ProjectSource = { files: Variables } | { from: string; commit: string; proxy?: Caller['proxy'] };

export interface PredictionsFile {
  file: string;
  model: string;
}

export interface ExecEvaluationProtocol {
  /** Whether one of ForgePilot's own probes succeeds. */
  probeToolchain(params: Command & { env: Variables }): boolean;
  /** A new repository with a single commit, so that nothing later than it can be looked up. */
  createEvaluationProject(params: { root: string; env: Variables; source: ProjectSource }): null;
  writeHiddenTests(params: { root: string; file: string; content: string }): null;
  /** Removes the project's free slots, and the folders. */
  removeEvaluationFiles(params: { scope: ExecScope; folders: string[] }): null;

  /** Checks the whole file, and returns the ids. */
  listInstances(params: { file: string }): string[];
  readInstance(params: { file: string; id: string }): Instance;
  findClone(params: { folder: string; repository: string }): string | null;
  /** Refuses a file that is not this model's predictions, or cannot be written. A missing one holds none. */
  listPredictions(params: PredictionsFile): { id: string; isEmpty: boolean }[];
  /** `patchFile` is null where the model changed nothing. */
  writePrediction(params: PredictionsFile & { id: string; patchFile: string | null }): null;
}
