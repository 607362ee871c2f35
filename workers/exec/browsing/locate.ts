import type { Stats } from 'node:fs';
import path from 'node:path';
import { pathRules } from '@shared/domain/path-rules';
import { ForgeError } from '@shared/errors';
import { resolveWorkspacePath, type WorkspacePath } from '@shared/node/workspace-path';
import type { BrowseScope } from '@shared/workers/exec-files';
import { statOf } from '../files/entry';

export interface Located extends WorkspacePath {
  stats: Stats;
  isSensitive: boolean;
}

/** The rules hold for the name that was given, and for the file that it leads to. */
export async function locate(scope: BrowseScope, given: string, kind: 'file' | 'folder'): Promise<Located> {
  const found = await resolveWorkspacePath(scope.root, given);
  const spelled = path.relative(scope.root, path.resolve(scope.root, given)).replaceAll(path.sep, '/') || '.';
  const { isReadable, isSensitive } = pathRules(scope.patterns);
  if (!isReadable(spelled) || !isReadable(found.relative))
    throw new ForgeError('TOOL_NOT_ALLOWED', `The policy closes "${given}".`, { detail: 'Ask whoever keeps it.' });
  const stats = await statOf(found.absolute);
  if (!(kind === 'file' ? stats?.isFile() : stats?.isDirectory()) || !stats) {
    throw new ForgeError('INVALID_INPUT', stats ? `"${given}" is not a ${kind}.` : `There is no ${kind} "${given}".`, {
      detail: "Give the path from the project's folder.",
      context: { missing: !stats },
    });
  }
  return { ...found, stats, isSensitive: isSensitive(spelled) || isSensitive(found.relative) };
}

export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return [ino, size, mtimeMs, ctimeMs].join(' ');
}

export function stampPaths({ root }: BrowseScope, paths: string[]): Promise<string[]> {
  const look = async (given: string): Promise<string> => {
    const stats = await statOf((await resolveWorkspacePath(root, given)).absolute);
    return stats ? stampOf(stats) : '';
  };
  return Promise.all(paths.map((given) => look(given).catch(() => '')));
}
