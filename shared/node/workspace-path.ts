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

const USE_RELATIVE = 'Use a path inside the project, relative to its root.';

/** NTFS ignores trailing dots and spaces, knows `.git` as `git~1` too, and opens a folder through its streams. */
const gitName = /^(\.git|git~\d+)[. ]*(:|$)/i;
/** HFS+ leaves these out when it compares names. */
const ignoredByMacOs = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
/** On other systems these are ordinary names: the Linux kernel has an `aux.c`. */
const specialOnWindows: [RegExp, string][] = [
  [/^(con|prn|aux|nul|(com|lpt)[\d¹²³]|conin\$|conout\$) *(\.|:|$)/i, 'names a device'],
  [/:/, 'names an alternate data stream'],
  [/[^.][. ]+$/, 'has a name that ends in a dot or a space, which Windows drops'],
];

function outside(given: string, cause: string): ForgeError {
  const options = { detail: USE_RELATIVE, context: { path: given } };
  return new ForgeError('PATH_OUTSIDE_WORKSPACE', `"${given}" ${cause}.`, options);
}

function circle(link: string): ForgeError {
  return new ForgeError('INVALID_INPUT', `The link ${path.basename(link)} leads in a circle.`);
}

function relativeInside(root: string, target: string, paths = path): string | null {
  const relative = paths.relative(root, target);
  if (relative === '..' || relative.startsWith(`..${paths.sep}`) || paths.isAbsolute(relative)) return null;
  return relative.split(paths.sep).join('/') || '.';
}

/** Writing git's own files is as good as running a command. */
function refuseGitFiles(given: string, relative: string): void {
  const names = relative.replace(ignoredByMacOs, '').split(/[/\\]/);
  if (names.some((name) => gitName.test(name))) throw outside(given, 'belongs to git, not to the project');
}

/**
 * The absolute path that `given` spells, by the rules of `paths`. It touches no disk: on Windows, one look at a network
 * path would send the user's credentials there.
 */
export function spelledPath(root: string, given: string, paths = path): string {
  if (given.includes('\0')) {
    throw new ForgeError('INVALID_INPUT', 'A path cannot hold a NUL character.', { detail: USE_RELATIVE });
  }
  const isWindows = paths.sep === '\\';
  // "C:file" counts from a folder that only the process knows. Elsewhere, "C:\file" would be one odd name.
  const namesOtherRoot = (isWindows ? /^[a-z]:(?![/\\])/i : /^([a-z]:[/\\]|\\\\)/i).test(given);
  const named = paths.resolve(root, given);
  const relative = namesOtherRoot ? null : relativeInside(root, named, paths);
  if (relative === null) throw outside(given, 'is outside the project');
  refuseGitFiles(given, relative);
  const special = isWindows && specialOnWindows.find(([form]) => relative.split('/').some((name) => form.test(name)));
  if (special) throw outside(given, special[1]);
  return named;
}

/** Where a write to this path would land: like `realpath`, but the file, or a link's target, need not exist yet. */
async function destinationOf(target: string, links = { followed: 0 }): Promise<string> {
  try {
    return await realpath(target);
  } catch (error) {
    if (hasCode(error, 'ELOOP')) throw circle(target);
    if (!hasCode(error, 'ENOENT', 'ENOTDIR')) throw error;
  }
  const folder = await destinationOf(path.dirname(target), links);
  const entry = path.join(folder, path.basename(target));
  const link = await readlink(entry).catch(() => null);
  if (link === null) return entry;
  if (++links.followed > MAX_LINKS) throw circle(entry);
  return destinationOf(path.resolve(folder, link), links);
}

/**
 * The one resolver for paths that a model or a client names. `root` must be a real path. The result has its links
 * followed, and the letter case and long names of the disk, so rules are applied to the file that would really be touched.
 */
export async function resolveWorkspacePath(root: string, given: string): Promise<WorkspacePath> {
  const absolute = await destinationOf(spelledPath(root, given));
  const relative = relativeInside(root, absolute);
  if (relative === null) {
    const message = `"${given}" leads out of the project through a link.`;
    throw new ForgeError('SYMLINK_ESCAPE_DETECTED', message, { detail: USE_RELATIVE, context: { path: given } });
  }
  refuseGitFiles(given, relative);
  return { absolute, relative };
}

/** The same, for deleting or moving: a link at the end of the path is meant itself, and not what it leads to. */
export async function resolveWorkspaceEntry(root: string, given: string): Promise<WorkspacePath> {
  const named = spelledPath(root, given);
  const folder = await resolveWorkspacePath(root, path.dirname(named)).catch(() => null);
  const name = path.basename(named);
  if (folder && (await readlink(path.join(folder.absolute, name)).catch(() => null)) !== null) {
    return { absolute: path.join(folder.absolute, name), relative: path.posix.join(folder.relative, name) };
  }
  return resolveWorkspacePath(root, given);
}
