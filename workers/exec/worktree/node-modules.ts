import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { toErrorData } from '@shared/errors';
import pLimit from 'p-limit';
import { foldersAbove, statOf, unlessMissing } from '../files/entry';
import type { Repository } from '../repository/repository';
import { FOLDER_MODE, type TreeItem } from '../repository/trees';
import { isWithin } from '../sandbox/paths';
import { nameSome } from '../wording';
import { removeFolder } from './folders';
import { type Fingerprints, type Slot, slotFiles } from './slots';
import { walk } from './walk';

/** Keeps Node's file threads busy, far below any limit on open files. */
const COPIES_AT_ONCE = 16;
/** Build tools keep output here, which could stand in for code that the task has changed. */
const cacheFolders = new Set(['.cache', '.vite', '.vite-temp', '.vitest', '.tmp']);

const copying = pLimit(COPIES_AT_ONCE);

export interface NodeModules {
  /** From the top. */
  path: string;
  /** Whether the checkout brings some or all of it. */
  isTracked: boolean;
}

/** An absolute link into the user's repository becomes relative, so that its copy leads into the worktree. */
async function targetOfCopy(top: string, link: string): Promise<string> {
  const target = await fs.readlink(link);
  // A junction cannot be relative.
  if (process.platform === 'win32' || !path.isAbsolute(target) || !isWithin(top, path.resolve(target))) return target;
  return path.relative(path.dirname(link), target) || '.';
}

/** Clones where the file system can, and keeps what is there already. `top` is that of the user's repository. */
async function copyEntries(
  top: string,
  source: string,
  copy: string,
  isWanted?: (name: string) => boolean,
): Promise<void> {
  await fs.mkdir(copy, { recursive: true });
  const entries = (await fs.readdir(source, { withFileTypes: true })).filter(({ name }) => isWanted?.(name) ?? true);
  const present = new Set(await fs.readdir(copy));
  const outcomes = await Promise.allSettled(
    entries.map(async (entry): Promise<void> => {
      const [from, to] = [path.join(source, entry.name), path.join(copy, entry.name)];
      if (present.has(entry.name) && !(entry.isDirectory() && (await statOf(to))?.isDirectory())) return;
      if (entry.isDirectory()) return copyEntries(top, from, to);
      if (entry.isFile()) await copying(() => fs.copyFile(from, to, fs.constants.COPYFILE_FICLONE));
      if (!entry.isSymbolicLink()) return;
      const target = await targetOfCopy(top, from);
      // Windows lets anyone make a junction, which is what package managers use there. Others ignore the type.
      await fs.symlink(target, to, path.isAbsolute(target) ? 'junction' : null);
    }),
  );
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}

/** Changes with any write at or below `start`, even one that restores the size and the date. */
async function fingerprint(start: string): Promise<{ digest: string; links: string[] }> {
  const hash = createHash('sha256');
  const links: string[] = [];
  await walk(start, (file, stats) => {
    const stamp = stats.isDirectory() ? '' : `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    hash.update(`${file.slice(start.length)}\0${stats.mode} ${stamp}\0`);
    if (stats.isSymbolicLink()) links.push(file);
  });
  return { digest: hash.digest('base64url'), links };
}

/** Copies the packages that differ from `known` on either side, and removes what the user does not have. */
async function syncFolder(
  top: string,
  source: string,
  copy: string,
  known: Fingerprints | null,
): Promise<{ fingerprints: Fingerprints; links: string[] }> {
  const names = new Set((await fs.readdir(source)).filter((name) => !cacheFolders.has(name)));
  const before = new Map(known?.map((entry) => [entry.name, entry]));
  const fingerprints: Fingerprints = [];
  const links: string[] = [];
  const stale = new Map<string, string>();
  for (const name of names) {
    const { digest } = await fingerprint(path.join(source, name));
    const last = before.get(name);
    const present = last?.source === digest ? await fingerprint(path.join(copy, name)) : null;
    if (last && present?.digest === last.copy) {
      fingerprints.push(last);
      links.push(...present.links);
    } else stale.set(name, digest);
  }
  for (const name of (known && (await unlessMissing(fs.readdir(copy)))) ?? []) {
    if (stale.has(name) || !names.has(name)) await removeFolder(path.join(copy, name));
  }
  await copyEntries(top, source, copy, (name) => stale.has(name));
  for (const [name, digest] of stale) {
    const made = await fingerprint(path.join(copy, name));
    fingerprints.push({ name, source: digest, copy: made.digest });
    links.push(...made.links);
  }
  return { fingerprints, links };
}

async function findLinksLeaving(top: string, links: string[]): Promise<string[]> {
  const leaving: string[] = [];
  for (const link of links) {
    const target = path.resolve(path.dirname(link), await fs.readlink(link));
    if (!isWithin(top, target)) leaving.push(path.relative(top, link));
  }
  return leaving;
}

async function declaresDependencies(root: string): Promise<boolean> {
  const manifest = await fs.readFile(path.join(root, 'package.json'), 'utf8').catch(() => '');
  return /"(dependencies|devDependencies)"\s*:\s*\{\s*"/.test(manifest);
}

/** The user's `node_modules` folders that lie in a folder of the tree, or above the project. */
export function findNodeModules({ top, prefix }: Repository, items: TreeItem[]): NodeModules[] {
  const folders = items.filter((item) => item.mode === FOLDER_MODE).map((item) => item.path);
  const tracked = new Set(items.filter((item) => item.path.endsWith('node_modules')).map((item) => item.path));
  return (
    [...new Set(['', ...foldersAbove(prefix), ...folders])]
      .filter((folder) => !folder.split('/').includes('node_modules'))
      .map((folder) => path.posix.join(folder, 'node_modules'))
      // Thousands of folders have none, and awaiting each refusal would take longer than the checkout.
      .filter((modules) => existsSync(path.join(top, modules, path.sep)))
      .map((modules) => ({ path: modules, isTracked: tracked.has(modules) }))
  );
}

/** Brings the slot's copies in line with the user's, and notes them in its record. Returns warnings. */
export async function syncNodeModules(
  { top, prefix }: Repository,
  slot: Slot,
  all: NodeModules[],
  isGuest = false,
): Promise<string[]> {
  const files = slotFiles(slot);
  const { dependencies } = slot.record;
  const warnings: string[] = [];
  for (const { path: modules, isTracked } of all) {
    if (isGuest && !isWithin(top, await fs.realpath(path.join(top, modules)).catch(() => top))) continue;
    const copy = path.join(files, modules);
    // If a tracked one is a link, copying would write through it.
    if ((await statOf(copy))?.isSymbolicLink()) continue;
    const known = isTracked ? null : (dependencies[modules] ?? []);
    if (known) dependencies[modules] = [];
    try {
      const { fingerprints, links } = await syncFolder(top, path.join(top, modules), copy, known);
      if (known) dependencies[modules] = fingerprints;
      const leaving = await findLinksLeaving(files, links);
      if (leaving.length > 0) {
        warnings.push(`Links lead out of the worktree, so checks may miss the task's edits: ${nameSome(leaving)}.`);
      }
    } catch (error) {
      warnings.push(`${modules} was not fully copied, so checks may fail: ${toErrorData(error).message}`);
    }
  }
  if (all.length === 0 && (await declaresDependencies(path.join(files, prefix)))) {
    warnings.push(
      'package.json names dependencies, but there is no node_modules. Checks may fail until they are installed.',
    );
  }
  return warnings;
}
