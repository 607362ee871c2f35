// A preview's files, beside those of the installed version.
import fs from 'node:fs/promises';
import path from 'node:path';
import type { PluginFile, PluginFileText } from '@shared/domain/plugin';
import { ForgeError } from '@shared/errors';
import { textOf } from '@shared/node/text-bytes';
import { type Copies, copyLayout } from '@shared/workers/exec-plugins';
import { createTwoFilesPatch } from 'diff';
import { findAltered } from './intact';
import type { IndexedFile } from './tree';

/** Below 64 KB in any script. */
const PAGE_LENGTH = 16_000;
/** Past this many edits a diff is slow, and no easier to read than the new file. */
const MAX_EDITS = 2000;

async function readIndex(copy: string | null): Promise<Map<string, IndexedFile>> {
  // Without the installed version's index everything is new, and an update repairs the plugin.
  const text = copy === null ? '[]' : await fs.readFile(path.join(copy, copyLayout.index), 'utf8').catch(() => '[]');
  return new Map((JSON.parse(text) as IndexedFile[]).map((file) => [file.path, file]));
}

async function compareFiles({ copy, former }: Copies): Promise<PluginFile[]> {
  const [now, before] = await Promise.all([readIndex(copy), readIndex(former)]);
  const altered = await findAltered(former ?? '', [...before.values()]);
  function changeOf({ path, kind, digest }: IndexedFile): PluginFile['change'] {
    const old = before.get(path);
    if (!now.has(path)) return 'removed';
    if (!old) return former === null ? null : 'added';
    return old.digest === digest && old.kind === kind && !altered.has(path) ? null : 'changed';
  }
  return [...new Map([...before, ...now]).values()]
    .map((file) => ({ path: file.path, kind: file.kind, bytes: file.bytes, change: changeOf(file) }))
    .sort((one, other) => Number(!one.change) - Number(!other.change) || (one.path < other.path ? -1 : 1));
}

export async function listFiles({
  offset,
  ...copies
}: Copies & { offset: number }): Promise<{ files: PluginFile[]; next: number | null; changed: number }> {
  const all = await compareFiles(copies);
  let [end, length] = [offset, 0];
  while (end < all.length && length < PAGE_LENGTH) length += JSON.stringify(all[end++]).length;
  const changed = all.filter(({ change }) => change).length;
  return { files: all.slice(offset, end), next: end < all.length ? end : null, changed };
}

async function readText(copy: string, relative: string): Promise<string | null> {
  const file = path.join(copy, copyLayout.root, relative);
  if ((await fs.lstat(file)).isSymbolicLink()) return `→ ${await fs.readlink(file)}\n`;
  return textOf(await fs.readFile(file))?.toString() ?? null;
}

export async function readFile(request: Copies & { path: string; offset: number }): Promise<PluginFileText> {
  const { copy, former, path: relative, offset } = request;
  const file = (await compareFiles(request)).find((listed) => listed.path === relative);
  if (!file) throw new ForgeError('INVALID_INPUT', `The plugin has no file ${relative}.`);
  const now = await readText(file.change === 'removed' && former ? former : copy, relative);
  if (now === null) return { text: null, isDiff: false, next: null };
  const before = file.change === 'changed' && former ? await readText(former, relative).catch(() => null) : null;
  const patch =
    before === null || before === now
      ? undefined
      : createTwoFilesPatch('', '', before, now, undefined, undefined, { maxEditLength: MAX_EDITS });
  const whole = patch?.slice(patch.indexOf('@@')) ?? now;
  // A page does not end inside a character.
  const end = offset + PAGE_LENGTH + Number((whole.codePointAt(offset + PAGE_LENGTH - 1) ?? 0) > 0xffff);
  return { text: whole.slice(offset, end), isDiff: patch !== undefined, next: end < whole.length ? end : null };
}
