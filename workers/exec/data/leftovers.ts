import { hash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { toErrorData } from '@shared/errors';
import { Git } from '@shared/node/git';
import { taskFolder } from '@shared/node/tenant-folders';
import type { Params } from '@shared/rpc/peer';
import type { ExecScope } from '@shared/workers/exec';
import type { ExecDataProtocol } from '@shared/workers/exec-data';
import { statOf, unlessMissing } from '../files/entry';
import { removeFolder } from '../worktree/folders';
import { removeWorktree } from '../worktree/remove';
import { deleteSlot, readSlot, SLOT_SUFFIX } from '../worktree/slots';

type Request = Params<ExecDataProtocol, 'removeLeftovers'>;

const PINS = 'refs/forgepilot/';

/** The name of a task's second worktree, in which checks are tried. */
const trialOf = (id: string): string => hash('sha256', `${id} trial`).slice(0, 32);

/** The folder of the records of each worktree that these ids can have, by the worktree's name. */
async function recordFolders({ dataFolder, tenant, leftovers }: Request): Promise<Map<string, string>> {
  const folders = new Map<string, string>();
  for (const id of leftovers.ids) {
    const landing = path.join(dataFolder, 'landings', id);
    const own = (await statOf(landing)) ? landing : taskFolder(dataFolder, { tenant, id });
    folders.set(id, own).set(trialOf(id), path.join(own, 'trial'));
  }
  return folders;
}

/** A repository can serve several projects and data folders, so only the refs of these names go. */
async function unpin(git: Git, names: Map<string, string>): Promise<void> {
  const listed = await git.run(['for-each-ref', '--format=%(refname)', PINS], { accepts: () => true });
  if (listed.stderr.includes('not a git repository')) return;
  if (listed.exitCode !== 0) throw new Error(listed.stderr.split('\n')[0]);
  const refs = listed.stdout.toString().split('\n');
  const ours = refs.filter((ref) => names.has(ref.slice(PINS.length).split('/')[0] ?? ''));
  if (ours.length > 0)
    await git.run(['update-ref', '--stdin'], { input: ours.map((ref) => `delete ${ref}\n`).join('') });
}

/** Deletes by id alone, and never a whole folder of the data folder, where the user may keep files of their own. */
export async function removeLeftovers(request: Request): Promise<string[]> {
  const { dataFolder, tenant, env, leftovers } = request;
  const { projectId, projectPath, wholeProject, files } = leftovers;
  const [project, worktrees] = [path.join(dataFolder, 'projects', projectId), path.join(dataFolder, 'worktrees')];
  const names = await recordFolders(request);
  const warnings: string[] = [];
  const warn = (error: unknown): void =>
    void warnings.push(`Refs or worktree entries may be left in ${projectPath}: ${toErrorData(error).message}`);
  // A file that is locked, or belongs to root, would otherwise stand in the way of every later deletion.
  const remove = (folder: string, how: (folder: string) => Promise<unknown> = removeFolder): Promise<unknown> =>
    how(folder).catch((error: unknown) =>
      warnings.push(`${folder} could not be deleted, and is left to you: ${toErrorData(error).message}`),
    );

  const present = new Set((await unlessMissing(fs.readdir(worktrees))) ?? []);
  for (const [name, task] of names) {
    if (!present.has(name) && !present.has(name + SLOT_SUFFIX)) continue;
    const folders = { project, task, artifacts: path.join(task, 'artifacts'), worktrees };
    const scope: ExecScope = { taskId: name, tenant, projectPath, worktree: null, folders, env };
    await removeWorktree(scope, { keepsSlot: false }).catch(warn);
    await remove(path.join(worktrees, name));
    await remove(path.join(worktrees, name + SLOT_SUFFIX), deleteSlot);
  }

  const privateGit = path.join(project, 'git');
  if (names.size > 0 && (await statOf(projectPath))) await unpin(Git.in(projectPath, env), names).catch(warn);
  if (!wholeProject && (await statOf(privateGit)))
    await unpin(Git.in(privateGit, env).withVariables({ GIT_DIR: privateGit }), names).catch(warn);

  for (const folder of [...names.values(), ...files]) await remove(folder);
  if (!wholeProject) return warnings;
  for (const name of present) {
    const slot = /^(free|preparing|removing)\./.test(name) ? await readSlot(path.join(worktrees, name)) : null;
    if (slot?.record.projectFolder === project) await remove(slot.folder, deleteSlot);
  }
  for (const folder of [project, path.join(dataFolder, 'indexes', projectId)]) await remove(folder);
  return warnings;
}
