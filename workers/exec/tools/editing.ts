import fs from 'node:fs/promises';
import path from 'node:path';
import type { WorkspacePath } from '@shared/node/workspace-path';
import type { ToolArgs } from '@shared/tools';
import type { ExecScope } from '@shared/workers/exec';
import { type Entry, foldersAbove, readEntry, removeEmptyFolders, statOf, writeEntry } from '../files/entry';
import { withScratchFolder } from '../files/task-folder';
import { editDespiteHooks } from '../hooks/rewrites';
import { ownSteps, readPresent, sameEntry, withoutTask } from '../in-place/own-writes';
import { openRepository } from '../repository/repository';
import { checkOutItems, findInTree, FOLDER_MODE } from '../repository/trees';
import { nameSome } from '../wording';
import { requireWorktree } from '../worktree/record';
import type { Edited } from './edited-text';
import { replaceText } from './replace-text';
import { refusal, requireFile, resolveEntry, resolveFile } from './workspace';
import {
  announceRemoval,
  announceWrite,
  editableText,
  pathInTree,
  readForEdit,
  refuseIncompleteFile,
  requireFree,
} from './write-rules';

export function describeEdit(name: string, { lines, wasReindented }: Edited): string {
  const note = wasReindented ? " It matched only with other indentation, so the new lines were given the file's." : '';
  return `Edited ${name} at ${lines.length === 1 ? 'line' : 'lines'} ${nameSome(lines)}.${note}`;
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
  await refuseIncompleteFile(scope, file, args.content);
  await announceWrite(scope, file);
  await writeEntry(file.absolute, { kind: 'file', bytes: Buffer.from(args.content) });
  return `Created ${file.relative}.`;
}

export async function editFile(args: ToolArgs<'edit_file'>, scope: ExecScope): Promise<string> {
  requireWorktree(scope);
  const file = await resolveFile(scope, args.path);
  const entry = await readForEdit(scope, file);
  const edited = await editDespiteHooks(scope, file.relative, editableText(file, entry), (text) =>
    replaceText(text, args),
  );
  await announceWrite(scope, file);
  await writeEntry(file.absolute, { ...entry, bytes: Buffer.from(edited.content) });
  return describeEdit(file.relative, edited);
}

export async function deleteFile(args: ToolArgs<'delete_file'>, scope: ExecScope): Promise<string> {
  requireWorktree(scope);
  const file = await resolveEntry(scope, args.path);
  await requireFile(scope, file);
  await announceRemoval(scope, file);
  await remove(scope, file);
  return `Deleted ${file.relative}.`;
}

export async function renameFile(args: ToolArgs<'rename_file'>, scope: ExecScope): Promise<string> {
  const { root } = requireWorktree(scope);
  const [from, to] = [await resolveEntry(scope, args.from), await resolveEntry(scope, args.to)];
  await requireFile(scope, from);
  await requireFree(scope, to, 'Give the whole new path of the file, and one that is free.');
  await announceRemoval(scope, from);
  await announceWrite(scope, to);
  await fs.mkdir(path.dirname(to.absolute), { recursive: true });
  await fs.rename(from.absolute, to.absolute);
  await removeEmptyFolders(root, foldersAbove(from.relative));
  return `Renamed ${from.relative} to ${to.relative}.`;
}

async function originalInWorktree(scope: ExecScope, file: WorkspacePath): Promise<Entry | null> {
  const worktree = requireWorktree(scope);
  const git = (await openRepository(scope)).git.withWorkTree(worktree.path);
  const item = file.relative === '.' ? undefined : await findInTree(git, worktree.baseTree, pathInTree(scope, file));
  if (!item || (await statOf(file.absolute))) await requireFile(scope, file);
  if (item?.mode === FOLDER_MODE) throw refusal(`"${file.relative}" was a folder.`, 'Restore its files one by one.');
  if (!item) return null;
  return withScratchFolder(scope, async (scratch) => {
    const staged = path.join(scratch, 'base');
    await checkOutItems(git, [item], staged);
    return readEntry(path.join(staged, item.path));
  });
}

async function originalInPlace(scope: ExecScope, { relative }: WorkspacePath): Promise<Entry | null> {
  const [step] = await ownSteps(scope, [relative]);
  if (!step) throw refusal(`This task has not changed "${relative}".`, 'Leave it as it is.');
  const present = await readPresent(scope, relative);
  const original = await withoutTask(scope, step, present);
  if (!sameEntry(original, present)) return original;
  throw refusal(`"${relative}" has been edited by hand where the task changed it.`, 'Take the change out by hand.');
}

export async function restoreFile(args: ToolArgs<'restore_file'>, scope: ExecScope): Promise<string> {
  const { inPlace } = requireWorktree(scope);
  const file = await resolveEntry(scope, args.path);
  const original = await (inPlace ? originalInPlace : originalInWorktree)(scope, file);
  await announceWrite(scope, file);
  if (original) await writeEntry(file.absolute, original);
  else await remove(scope, file);
  return original ? `Restored ${file.relative}.` : `Removed ${file.relative}, which this task had created.`;
}
