import type { Handlers } from '@shared/rpc/peer';
import type { ExecDataProtocol } from '@shared/workers/exec-data';
import { removeFolder } from '../worktree/folders';
import { walk } from '../worktree/walk';
import { removeLeftovers } from './leftovers';
import { readProjectFile, writeProjectFile } from './project-file';
import { findUncommitted } from './uncommitted';

export const dataHandlers: Handlers<ExecDataProtocol> = {
  removeLeftovers,
  findUncommitted: ({ projectPath, env, paths }) => findUncommitted(projectPath, env, paths),
  async measurePaths({ paths }) {
    let bytes = 0;
    for (const start of paths) await walk(start, (_file, stats) => (bytes += stats.isFile() ? stats.size : 0));
    return bytes;
  },
  async removePaths({ paths }) {
    for (const file of paths) await removeFolder(file);
    return null;
  },
  writeArchive: async ({ file, sources }) => (await import('./archive')).writeArchive(file, sources),
  archiveProgress: async ({ file }) => (await import('./archive')).archivesUnderWay.get(file) ?? null,
  readProjectFile: ({ root }) => readProjectFile(root),
  writeProjectFile: ({ root, text, replaces }) => writeProjectFile(root, text, replaces),
};
