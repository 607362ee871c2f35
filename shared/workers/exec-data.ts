type Variables = Record<string, string>;

/** What is still on the disk of rows that have been deleted. */
export interface Leftovers {
  projectId: string;
  projectPath: string;
  /** Of tasks, landings and groups. */
  ids: string[];
  /** Also the project's caches, index and free worktrees. */
  wholeProject: boolean;
  /** Further files and folders, all inside the data folder. */
  files: string[];
}

/** One entry of an archive: text, a file or folder, or the rows that a tenant has in the database. */
export type ArchiveSource =
  | { name: string; text: string }
  | { name: string; path: string; hides?: string[] }
  | { name: string; database: string; tenant: string };

export interface ProjectFile {
  text: string;
  digest: string;
}

export interface ExecDataProtocol {
  /** Safe to repeat. Returns warnings about what could not be deleted. */
  removeLeftovers(params: { dataFolder: string; tenant: string; env: Variables; leftovers: Leftovers }): string[];
  /** Those of the paths whose present content no commit holds: all of them, where there is no repository. */
  findUncommitted(params: { projectPath: string; env: Variables; paths: string[] }): string[];
  measurePaths(params: { paths: string[] }): number;
  removePaths(params: { paths: string[] }): null;
  writeArchive(params: { file: string; sources: ArchiveSource[] }): { bytes: number; entries: number };
  /** In sources; null unless that archive is being written. */
  archiveProgress(params: { file: string }): { done: number; total: number } | null;
  readProjectFile(params: { root: string }): ProjectFile | null;
  /** `replaces` is the digest of the file that the user has seen there, or null for none. */
  writeProjectFile(params: { root: string; text: string; replaces: string | null }): null;
}
