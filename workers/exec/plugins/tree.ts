// A plugin's files, from a folder or a commit, on their way into a private copy.
import { hash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { BYTES_PER_MB, totalBytes } from '@shared/domain/disk-use';
import type { PluginFile } from '@shared/domain/plugin';
import { MAX_PLUGIN_FILES, MAX_PLUGIN_MB } from '@shared/domain/plugin-terms';
import { ForgeError } from '@shared/errors';
import { isWithin } from '../sandbox/paths';

export type Listed = Omit<PluginFile, 'change'>;

export interface SourceFile extends Listed {
  /** A link's content is its target. */
  read(): Promise<Buffer>;
}

export interface IndexedFile extends Listed {
  digest: string;
}

export function requireWithinLimits(files: number, bytes: number): void {
  if (files <= MAX_PLUGIN_FILES && bytes <= MAX_PLUGIN_MB * BYTES_PER_MB) return;
  throw new ForgeError(
    'INVALID_INPUT',
    `A plugin may have at most ${MAX_PLUGIN_FILES} files and ${MAX_PLUGIN_MB} MB.`,
    {
      detail: 'If the plugin is only a part of this source, name its subfolder.',
    },
  );
}

export function leavingLink(link: string): ForgeError {
  return new ForgeError('SYMLINK_ESCAPE_DETECTED', `The link ${link} does not lead to a file in the plugin's folder.`, {
    detail: 'Put the file itself in its place.',
  });
}

/** Git stores any name that it is given. A ".git" would make the copy a repository with a stranger's settings. */
function requirePlainPath(file: string): void {
  const isOdd = (name: string): boolean =>
    /^(\.{0,2}|\.git[. ]*|git~1)$/i.test(name) || (process.platform === 'win32' && /[\\:]/.test(name));
  if (file.split('/').some(isOdd))
    throw new ForgeError('PATH_OUTSIDE_WORKSPACE', `A plugin cannot have a file at ${file}.`);
}

const byPath = (one: Listed, other: Listed): number => (one.path < other.path ? -1 : 1);

export function digestOfFiles(files: IndexedFile[]): string {
  return hash('sha256', JSON.stringify(files.toSorted(byPath).map((file) => [file.path, file.kind, file.digest])));
}

export function indexed({ path, kind }: Listed, content: Buffer): IndexedFile {
  return { path, kind, bytes: content.length, digest: hash('sha256', content) };
}

/** What is hashed is what is written, so a source that changes meanwhile cannot make the two differ. */
export async function writeTree(
  root: string,
  files: SourceFile[],
  onWritten: (count: number) => void,
): Promise<IndexedFile[]> {
  requireWithinLimits(files.length, totalBytes(files));
  for (const file of files) requirePlainPath(file.path);
  // Folders first and links last, so that nothing is ever written through a link.
  for (const folder of new Set(['.', ...files.map((file) => path.dirname(file.path))]))
    await fs.mkdir(path.join(root, folder), { recursive: true });
  const links = files.filter(({ kind }) => kind === 'link');
  const index: IndexedFile[] = [];
  let bytes = 0;
  for (const file of [...files.filter(({ kind }) => kind !== 'link'), ...links]) {
    const [target, content] = [path.join(root, file.path), await file.read()];
    requireWithinLimits(files.length, (bytes += content.length));
    if (file.kind === 'link') {
      const to = content.toString();
      if (path.isAbsolute(to) || path.join(path.dirname(file.path), to).split(path.sep)[0] === '..')
        throw leavingLink(file.path);
      await fs.symlink(to, target);
    } else await fs.writeFile(target, content, { flag: 'wx', mode: file.kind === 'executable' ? 0o755 : 0o644 });
    onWritten(index.push(indexed(file, content)));
  }
  // A link can also leave by way of another.
  const realRoot = await fs.realpath(root);
  for (const link of links) {
    const real = await fs.realpath(path.join(root, link.path)).catch(() => null);
    if (real === null || !isWithin(realRoot, real)) throw leavingLink(link.path);
  }
  return index.sort(byPath);
}
