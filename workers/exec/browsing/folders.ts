import fs from 'node:fs/promises';
import path from 'node:path';
import type { TreeEntry } from '@shared/domain/files';
import { pathRules } from '@shared/domain/path-rules';
import { ForgeError } from '@shared/errors';
import type { BrowseScope } from '@shared/workers/exec-files';
import { temporaryNames } from '../files/entry';
import { ignoredNames } from './history';
import { locate } from './locate';

/** The window holds all the entries of an open folder. */
const MAX_ENTRIES = 100_000;

const hiddenNames = new Set<string>(['.git', ...Object.values(temporaryNames)]);
const byName = new Intl.Collator('en', { numeric: true }).compare;

export async function listFolder(scope: BrowseScope, given: string): Promise<TreeEntry[]> {
  const { absolute } = await locate(scope, given, 'folder');
  const found = await fs.readdir(absolute, { withFileTypes: true });
  if (found.length > MAX_ENTRIES) {
    const detail = 'Filter by name to find a file in it.';
    throw new ForgeError('QUOTA_EXCEEDED', `"${given}" has more than ${MAX_ENTRIES} entries.`, { detail });
  }
  const { isReadable } = pathRules(scope.patterns);
  const ignored = await ignoredNames(
    scope,
    absolute,
    found.map(({ name }) => name),
  );
  const entries: TreeEntry[] = [];
  for (const entry of found.sort((one, other) => byName(one.name, other.name))) {
    const inProject = path.posix.join(given, entry.name);
    if (hiddenNames.has(entry.name) || !isReadable(inProject)) continue;
    const link = entry.isSymbolicLink();
    const isFolder = link ? await locate(scope, inProject, 'folder').catch(() => false) : entry.isDirectory();
    entries.push({
      path: inProject,
      kind: isFolder ? 'folder' : 'file',
      ...(link && { link }),
      ...(ignored.has(entry.name) && { ignored: true }),
    });
  }
  return [...entries.filter(({ kind }) => kind === 'folder'), ...entries.filter(({ kind }) => kind === 'file')];
}
