import fs from 'node:fs/promises';
import path from 'node:path';
import { toErrorData } from '@shared/errors';
import type { Worktree } from '@shared/workers/exec';
import pLimit from 'p-limit';
import { foldersAbove, statOf, unlessMissing } from '../files/entry';
import type { Repository } from '../repository/repository';
import { nameSome } from '../wording';

/** Keeps Node's file threads busy, far below any limit on open files. */
const COPIES_AT_ONCE = 16;
/** Build tools keep output here, which could stand in for code that the task has changed. */
const cacheFolders = new Set(['.cache', '.vite', '.vite-temp', '.vitest', '.tmp']);

const copying = pLimit(COPIES_AT_ONCE);

/** Clones where the file system can, and keeps what is there already. Returns the links that it made. */
async function copyFolder(source: string, copy: string, skipped?: Set<string>): Promise<string[]> {
  await fs.mkdir(copy, { recursive: true });
  const entries = (await fs.readdir(source, { withFileTypes: true })).filter(({ name }) => !skipped?.has(name));
  const present = new Set(await fs.readdir(copy));
  const outcomes = await Promise.allSettled(
    entries.map(async (entry): Promise<string[]> => {
      const [from, to] = [path.join(source, entry.name), path.join(copy, entry.name)];
      if (present.has(entry.name) && !(entry.isDirectory() && (await statOf(to))?.isDirectory())) return [];
      if (entry.isDirectory()) return copyFolder(from, to);
      if (entry.isFile()) await copying(() => fs.copyFile(from, to, fs.constants.COPYFILE_FICLONE));
      if (!entry.isSymbolicLink()) return [];
      const target = await fs.readlink(from);
      // Windows lets anyone make a junction, which is what package managers use there. Others ignore the type.
      await fs.symlink(target, to, path.isAbsolute(target) ? 'junction' : null);
      return [to];
    }),
  );
  return outcomes.flatMap((outcome) => {
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  });
}

async function findLinksLeaving(top: string, links: string[]): Promise<string[]> {
  const leaving: string[] = [];
  for (const link of links) {
    const target = path.resolve(path.dirname(link), await fs.readlink(link));
    if (!`${target}${path.sep}`.startsWith(`${top}${path.sep}`)) leaving.push(path.relative(top, link));
  }
  return leaving;
}

async function declaresDependencies(root: string): Promise<boolean> {
  const manifest = await fs.readFile(path.join(root, 'package.json'), 'utf8').catch(() => '');
  return /"(dependencies|devDependencies)"\s*:\s*\{\s*"/.test(manifest);
}

/** Copies the `node_modules` of each of `folders`, which start at the top. Returns warnings. */
export async function copyNodeModules(
  { top, prefix }: Repository,
  worktree: Worktree,
  folders: string[],
): Promise<string[]> {
  const aroundProject = ['', ...foldersAbove(prefix)];
  const warnings: string[] = [];
  let isInstalled = false;
  for (const folder of new Set([...aroundProject, ...folders])) {
    const modules = path.join(folder, 'node_modules');
    if (!(await unlessMissing(fs.stat(path.join(top, modules))))?.isDirectory()) continue;
    isInstalled = true;
    // A tracked one came with the checkout. If it is a link, copying would write through it.
    if (folder.split('/').includes('node_modules')) continue;
    if ((await statOf(path.join(worktree.path, modules)))?.isSymbolicLink()) continue;
    try {
      const links = await copyFolder(path.join(top, modules), path.join(worktree.path, modules), cacheFolders);
      const leaving = await findLinksLeaving(worktree.path, links);
      if (leaving.length > 0) {
        warnings.push(`Links lead out of the worktree, so checks may miss the task's edits: ${nameSome(leaving)}.`);
      }
    } catch (error) {
      warnings.push(`${modules} was not fully copied, so checks may fail: ${toErrorData(error).message}`);
    }
  }
  if (!isInstalled && (await declaresDependencies(worktree.root))) {
    warnings.push(
      'package.json names dependencies, but there is no node_modules. Checks may fail until they are installed.',
    );
  }
  return warnings;
}
