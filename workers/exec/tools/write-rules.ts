import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import type { WorkspacePath } from '@shared/node/workspace-path';
import type { ExecScope } from '@shared/workers/exec';
import { type Entry, foldersAbove, isBinary, readEntry, statOf } from '../files/entry';
import { saveBeforeWrite } from '../in-place/own-writes';
import { dependencyFolders } from '../repository/capture';
import { openRepository } from '../repository/repository';
import { findInTree } from '../repository/trees';
import { readWorktreeRecord, requireWorktree, worktreeRecord } from '../worktree/record';
import { findPlaceholder, placeholderRefusal, refuseOmissions } from './omissions';
import { refusal, refuseSensitive, requireFile } from './workspace';

const LEAVE_TO_USER = 'Leave it as it is, and tell the user what to change.';
/** An edit holds the file in memory several times over, and no source file is this large. */
const MAX_EDITED_MB = 8;

export function pathInTree(scope: ExecScope, { absolute }: WorkspacePath): string {
  return path.relative(requireWorktree(scope).path, absolute).split(path.sep).join('/');
}

/** Refuses a path whose change could never reach the user, so that no work is lost in silence. */
async function requireDeliverable(scope: ExecScope, file: WorkspacePath): Promise<void> {
  refuseSensitive(scope, file);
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

export async function announceRemoval(scope: ExecScope, file: WorkspacePath): Promise<void> {
  await requireDeliverable(scope, file);
  if (scope.worktree?.inPlace) await saveBeforeWrite(scope, file.relative);
}

/** Comes before the write, so that a crash cannot leave a file that no snapshot takes in. */
export async function announceWrite(scope: ExecScope, file: WorkspacePath): Promise<void> {
  await requireDeliverable(scope, file);
  if (scope.worktree?.inPlace) return saveBeforeWrite(scope, file.relative);
  const record = await readWorktreeRecord(scope);
  const inTree = pathInTree(scope, file);
  if (!record.written.includes(inTree))
    await worktreeRecord.write(scope, { ...record, written: [...record.written, inTree] });
}

export async function requireFree(scope: ExecScope, file: WorkspacePath, detail: string): Promise<void> {
  if (await statOf(file.absolute)) throw refusal(`"${file.relative}" exists already.`, detail);
  for (const folder of foldersAbove(file.relative)) {
    const stats = await statOf(path.join(requireWorktree(scope).root, folder));
    if (stats && !stats.isDirectory()) throw refusal(`"${folder}" is a file, not a folder.`, 'Choose another path.');
  }
}

export async function readForEdit(scope: ExecScope, file: WorkspacePath): Promise<Entry> {
  refuseSensitive(scope, file);
  const { size } = await requireFile(scope, file);
  if (size > MAX_EDITED_MB * 1024 * 1024) {
    throw refusal(
      `"${file.relative}" is over ${MAX_EDITED_MB} MB.`,
      `It can be renamed or deleted, but not edited. ${LEAVE_TO_USER}`,
    );
  }
  const entry = await readEntry(file.absolute);
  if (!entry) throw refusal(`"${file.relative}" has just been removed.`, 'Look at the folder again.');
  return entry;
}

export function editableText({ relative }: WorkspacePath, { kind, bytes }: Omit<Entry, 'mode'>): string {
  if (kind === 'link') throw refusal(`"${relative}" is a link.`, 'Use delete_file or rename_file for it.');
  if (isUtf8(bytes) && !isBinary(bytes)) return bytes.toString();
  const what = isBinary(bytes) ? 'binary, or in UTF-16 or UTF-32' : 'in another encoding';
  throw refusal(`"${relative}" is not UTF-8 text: it is ${what}, and an edit would damage it.`, LEAVE_TO_USER);
}

/** A placeholder in a new file stands for removed code only where the task has deleted a file of that name. */
export async function refuseIncompleteFile(scope: ExecScope, file: WorkspacePath, content: string): Promise<void> {
  const lines = content.split('\n');
  refuseOmissions(file.relative, [], lines);
  const line = findPlaceholder(file.relative, lines);
  if (!line) return;
  const { git } = await openRepository(scope);
  if (await findInTree(git, requireWorktree(scope).baseTree, pathInTree(scope, file))) {
    throw placeholderRefusal(file.relative, line);
  }
}
