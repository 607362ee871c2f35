import { isUtf8 } from 'node:buffer';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { WorkspacePath } from '@shared/node/workspace-path';
import type { ToolArgs } from '@shared/tools';
import type { ExecScope } from '@shared/workers/exec';
import { foldersAbove, isBinary, readEntry, removeEmptyFolders, statOf, writeEntry } from '../files/entry';
import { withScratchFolder } from '../files/task-folder';
import { dependencyFolders } from '../repository/capture';
import { openRepository } from '../repository/repository';
import { checkOutItems, findInTree, FOLDER_MODE } from '../repository/trees';
import { nameSome } from '../wording';
import { readWorktreeRecord, requireWorktree, worktreeRecord } from '../worktree/record';
import { replaceText } from './replace-text';
import { refusal, refuseSensitive, requireFile, resolveEntry, resolveFile } from './workspace';

/** An edit holds the file in memory several times over, and no source file is this large. */
const MAX_EDITED_MB = 8;

function pathInTree(scope: ExecScope, { absolute }: WorkspacePath): string {
  return path.relative(requireWorktree(scope).path, absolute).split(path.sep).join('/');
}

/** Refuses a path whose change could never reach the user, so that no work is lost in silence. */
async function requireDeliverable(scope: ExecScope, file: WorkspacePath): Promise<void> {
  refuseSensitive(file);
  const { submodules, worktree } = await readWorktreeRecord(scope);
  const inTree = pathInTree(scope, file);
  const submodule = submodules.find((folder) => `${inTree}/`.startsWith(`${folder}/`));
  if (submodule) {
    throw refusal(`"${file.relative}" belongs to the submodule ${submodule}.`, 'Tell the user what to change there.');
  }
  const isDependency = foldersAbove(file.relative).some((folder) => dependencyFolders.includes(path.basename(folder)));
  if (isDependency && !(await findInTree((await openRepository(scope)).git, worktree.baseTree, inTree))) {
    const message = `"${file.relative}" is among the installed dependencies, which are never part of a change.`;
    throw refusal(message, "Change the project's own files instead.");
  }
}

/** Comes before the write, so that a crash cannot leave a file that no snapshot takes in. */
async function announceWrite(scope: ExecScope, file: WorkspacePath): Promise<void> {
  await requireDeliverable(scope, file);
  const record = await readWorktreeRecord(scope);
  const inTree = pathInTree(scope, file);
  if (!record.written.includes(inTree))
    await worktreeRecord.write(scope, { ...record, written: [...record.written, inTree] });
}

async function requireFree(scope: ExecScope, file: WorkspacePath, detail: string): Promise<void> {
  if (await statOf(file.absolute)) throw refusal(`"${file.relative}" exists already.`, detail);
  for (const folder of foldersAbove(file.relative)) {
    const stats = await statOf(path.join(requireWorktree(scope).root, folder));
    if (stats && !stats.isDirectory()) throw refusal(`"${folder}" is a file, not a folder.`, 'Choose another path.');
  }
}

async function remove(scope: ExecScope, file: WorkspacePath): Promise<void> {
  await fs.rm(file.absolute, { force: true });
  await removeEmptyFolders(requireWorktree(scope).root, foldersAbove(file.relative));
}

export async function createFile(args: ToolArgs<'create_file'>, scope: ExecScope): Promise<string> {
  requireWorktree(scope);
  const file = await resolveFile(scope, args.path);
  if (args.path.endsWith('/'))
    throw refusal(`"${args.path}" names a folder.`, 'Create a file: its folders come with it.');
  await requireFree(scope, file, 'Change it with edit_file, or delete it first.');
  await announceWrite(scope, file);
  await writeEntry(file.absolute, { kind: 'file', bytes: Buffer.from(args.content) });
  return `Created ${file.relative}.`;
}

export async function editFile(args: ToolArgs<'edit_file'>, scope: ExecScope): Promise<string> {
  requireWorktree(scope);
  const file = await resolveFile(scope, args.path);
  refuseSensitive(file);
  const { size, mode } = await requireFile(scope, file);
  const leaveToUser = 'Leave it as it is, and tell the user what to change.';
  if (size > MAX_EDITED_MB * 1024 * 1024) throw refusal(`"${file.relative}" is over ${MAX_EDITED_MB} MB.`, leaveToUser);
  const bytes = await fs.readFile(file.absolute);
  if (!isUtf8(bytes) || isBinary(bytes)) {
    throw refusal(`"${file.relative}" is not UTF-8 text, and an edit would damage it.`, leaveToUser);
  }
  const { content, lines } = replaceText(bytes.toString(), args);
  await announceWrite(scope, file);
  await writeEntry(file.absolute, { kind: 'file', bytes: Buffer.from(content), mode: mode & 0o7777 });
  return `Edited ${file.relative} at ${lines.length === 1 ? 'line' : 'lines'} ${nameSome(lines)}.`;
}

export async function deleteFile(args: ToolArgs<'delete_file'>, scope: ExecScope): Promise<string> {
  requireWorktree(scope);
  const file = await resolveEntry(scope, args.path);
  await requireFile(scope, file);
  await requireDeliverable(scope, file);
  await remove(scope, file);
  return `Deleted ${file.relative}.`;
}

export async function renameFile(args: ToolArgs<'rename_file'>, scope: ExecScope): Promise<string> {
  const { root } = requireWorktree(scope);
  const [from, to] = [await resolveEntry(scope, args.from), await resolveEntry(scope, args.to)];
  await requireFile(scope, from);
  await requireFree(scope, to, 'Give the whole new path of the file, and one that is free.');
  await requireDeliverable(scope, from);
  await announceWrite(scope, to);
  await fs.mkdir(path.dirname(to.absolute), { recursive: true });
  await fs.rename(from.absolute, to.absolute);
  await removeEmptyFolders(root, foldersAbove(from.relative));
  return `Renamed ${from.relative} to ${to.relative}.`;
}

export async function restoreFile(args: ToolArgs<'restore_file'>, scope: ExecScope): Promise<string> {
  const worktree = requireWorktree(scope);
  const file = await resolveEntry(scope, args.path);
  const git = (await openRepository(scope)).git.withWorkTree(worktree.path);
  const item = file.relative === '.' ? undefined : await findInTree(git, worktree.baseTree, pathInTree(scope, file));
  if (!item || (await statOf(file.absolute))) await requireFile(scope, file);
  if (item?.mode === FOLDER_MODE) throw refusal(`"${file.relative}" was a folder.`, 'Restore its files one by one.');
  await announceWrite(scope, file);
  const original = await withScratchFolder(scope, async (scratch) => {
    const staged = path.join(scratch, 'base');
    await checkOutItems(git, item ? [item] : [], staged);
    return item && readEntry(path.join(staged, item.path));
  });
  if (original) await writeEntry(file.absolute, original);
  else await remove(scope, file);
  return original ? `Restored ${file.relative}.` : `Removed ${file.relative}, which this task had created.`;
}
