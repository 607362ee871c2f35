import { readlink, realpath } from 'node:fs/promises';
import path from 'node:path';
import { ForgeError, hasCode } from '../errors';

export interface WorkspacePath {
  absolute: string;
  /** With `/`, and `.` for the root. */
  relative: string;
}

/** The limit that Linux itself puts on one path. */
const MAX_LINKS = 40;

function relativeInside(root: string, target: string): string | null {
  const relative = path.relative(root, target);
  if (relative === '..' || relative.startsWith(`..${path.sep}`) || path.isAbsolute(relative)) return null;
  return relative.split(path.sep).join('/') || '.';
}

/** Where a write to this path would land: like `realpath`, but the file, or a link's target, need not exist yet. */
async function destinationOf(target: string, links = { followed: 0 }): Promise<string> {
  try {
    return await realpath(target);
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ENOTDIR')) throw error;
  }
  const folder = await destinationOf(path.dirname(target), links);
  const entry = path.join(folder, path.basename(target));
  const link = await readlink(entry).catch(() => null);
  if (link === null) return entry;
  if (++links.followed > MAX_LINKS)
    throw new ForgeError('INVALID_INPUT', `The link ${path.basename(entry)} leads in a circle.`);
  return destinationOf(path.resolve(folder, link), links);
}

/**
 * The one resolver for paths that a model or a client names. `root` must be a real path. The result has its links
 * followed, so rules are applied to the file that would really be touched.
 */
export async function resolveWorkspacePath(root: string, given: string): Promise<WorkspacePath> {
  const detail = 'Use a path inside the project, relative to its root.';
  const context = { path: given };
  if (given.includes('\0')) throw new ForgeError('INVALID_INPUT', 'A path cannot hold a NUL character.', { detail });

  const named = path.resolve(root, given);
  if (relativeInside(root, named) === null) {
    throw new ForgeError('PATH_OUTSIDE_WORKSPACE', `"${given}" is outside the project.`, { detail, context });
  }
  const absolute = await destinationOf(named);
  const relative = relativeInside(root, absolute);
  if (relative === null) {
    const message = `"${given}" leads out of the project through a link.`;
    throw new ForgeError('SYMLINK_ESCAPE_DETECTED', message, { detail, context });
  }
  // Writing git's own files is as good as running a command. Windows ignores trailing dots and spaces.
  if (/(^|\/)\.git[. ]*(\/|$)/i.test(relative)) {
    throw new ForgeError('PATH_OUTSIDE_WORKSPACE', `"${given}" belongs to git, not to the project.`, {
      detail,
      context,
    });
  }
  return { absolute, relative };
}

/** The same, for deleting or moving: a link at the end of the path is meant itself, and not what it leads to. */
export async function resolveWorkspaceEntry(root: string, given: string): Promise<WorkspacePath> {
  const folder = await resolveWorkspacePath(root, path.dirname(given)).catch(() => null);
  const name = path.basename(given);
  if (folder && (await readlink(path.join(folder.absolute, name)).catch(() => null)) !== null) {
    return { absolute: path.join(folder.absolute, name), relative: path.posix.join(folder.relative, name) };
  }
  return resolveWorkspacePath(root, given);
}
