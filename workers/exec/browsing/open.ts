import { hash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { clipEnd } from '@shared/domain/clip';
import { MAX_EDITED_BYTES } from '@shared/domain/file-terms';
import type { Lock, OpenedFile } from '@shared/domain/files';
import { readSensitiveEntries } from '@shared/node/sensitive-entries';
import type { BrowseScope } from '@shared/workers/exec-files';
import { lineEndsIn, withLf } from '../files/line-ends';
import { decode } from './encodings';
import { findBlob } from './history';
import { locate, type Located, stampOf } from './locate';
import { startOfText } from './pages';
import { spellingOfLarge } from './rows';

/** It travels and is held as a data URL. */
const MAX_IMAGE_BYTES = 8 * 1024 * 1024;
const MAX_NAME_LENGTH = 200;
const DOTS = '••••••••';

/** SVG is not among them: it is text, to be edited. */
const imageTypes = new Map(
  Object.entries({
    png: 'png',
    jpg: 'jpeg',
    jpeg: 'jpeg',
    gif: 'gif',
    webp: 'webp',
    avif: 'avif',
    bmp: 'bmp',
    ico: 'x-icon',
  }),
);
const lineEndNames = { '\n': 'LF', '\r\n': 'CRLF', '\r': 'CR' } as const;

export const hashOf = (bytes: Buffer): string => hash('sha256', bytes);

/** Made of the names alone, and not by taking values out, so that whatever is not understood stays hidden. */
async function maskedText(file: string): Promise<string> {
  const entries = (await readSensitiveEntries(file)).filter(({ isComment }) => !isComment);
  const named = entries.flatMap(({ name }) => (name === null ? [] : `${clipEnd(name, MAX_NAME_LENGTH)}=${DOTS}\n`));
  return named.join('') + (named.length < entries.length || named.length === 0 ? `${DOTS}\n` : '');
}

/** What the file itself has against a save. An edit in a worktree must be one that an apply would carry. */
export async function lockOf(scope: BrowseScope, file: Located, isExact: boolean): Promise<Lock | null> {
  if (!isExact) return 'bytes';
  if (scope.task?.rejected.includes(file.relative)) return 'rejected';
  if (scope.task && !(await findBlob(scope, file.relative, 'tree'))) return 'notInChange';
  // A rename would replace a protected file all the same.
  const isWritable = await fs.access(file.absolute, fs.constants.W_OK).then(
    () => (file.stats.mode & 0o222) !== 0,
    () => false,
  );
  return isWritable ? null : 'mode';
}

export async function openFile(scope: BrowseScope, given: string, unmasked: boolean): Promise<OpenedFile> {
  const file = await locate(scope, given, 'file');
  const { absolute, relative, stats, isSensitive: sensitive } = file;
  const facts = { path: relative, bytes: stats.size, stamp: stampOf(stats), sensitive, form: null, lock: null };
  const opened = (kind: OpenedFile['kind'], text = ''): OpenedFile => ({ ...facts, kind, ...startOfText(text) });

  if (sensitive && !unmasked) return opened('masked', await maskedText(absolute));
  const imageType = imageTypes.get(path.extname(relative).slice(1).toLowerCase());
  if (imageType && stats.size <= MAX_IMAGE_BYTES)
    return opened('image', `data:image/${imageType};base64,${await fs.readFile(absolute, 'base64')}`);
  if (stats.size > MAX_EDITED_BYTES) return opened((await spellingOfLarge(absolute)) ? 'large' : 'binary');

  const bytes = await fs.readFile(absolute);
  const decoded = decode(bytes);
  if (!decoded) return opened('binary');
  const { text, encoding, bom, isExact } = decoded;
  const [first = '\n', second] = lineEndsIn(text);
  const lineEnds = second ? 'mixed' : lineEndNames[first as keyof typeof lineEndNames];
  const lock = await lockOf(scope, file, isExact);
  return { ...opened('text', withLf(text)), form: { hash: hashOf(bytes), encoding, bom, lineEnds }, lock };
}
