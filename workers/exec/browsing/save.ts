import fs from 'node:fs/promises';
import { lockReasons, MAX_EDITED_BYTES } from '@shared/domain/file-terms';
import { ForgeError } from '@shared/errors';
import type { BrowseScope } from '@shared/workers/exec-files';
import { readEntry, writeEntry } from '../files/entry';
import { restoreLineEnds, withLf } from '../files/line-ends';
import { decode, decodeAs, encode, type Spelling } from './encodings';
import { locate } from './locate';
import { hashOf, lockOf } from './open';

function changedOutside(file: string): ForgeError {
  return new ForgeError('PATCH_CONFLICT', `"${file}" has changed on disk since it was opened.`, {
    detail: 'Nothing was written. Compare the two versions, then save again.',
    recoverable: true,
  });
}

function encodeExactly(text: string, spelling: Spelling): Buffer {
  const bytes = encode(text, spelling);
  const written = decodeAs(bytes, spelling);
  if (written === text) return bytes;
  let at = 0;
  while (written[at] === text[at]) at++;
  const [character, line] = [String.fromCodePoint(text.codePointAt(at) ?? 0), text.slice(0, at).split('\n').length];
  throw new ForgeError(
    'INVALID_INPUT',
    `The file's encoding, ${spelling.encoding}, has no "${character}" (line ${line}).`,
    {
      detail: 'Nothing was written. Take the character out, then save again.',
    },
  );
}

/** Keeps the file's encoding, byte-order mark, line ends, mode and owner. Returns the new hash. */
export async function saveFile(scope: BrowseScope, given: string, seenHash: string, text: string): Promise<string> {
  const file = await locate(scope, given, 'file');
  const before = file.stats.size > MAX_EDITED_BYTES ? null : await fs.readFile(file.absolute);
  const decoded = before && hashOf(before) === seenHash && decode(before);
  if (!decoded) throw changedOutside(given);
  const lock = await lockOf(scope, file, decoded.isExact);
  if (lock) throw new ForgeError('INVALID_INPUT', lockReasons[lock], { context: { lock } });

  const bytes = encodeExactly(restoreLineEnds(decoded.text, withLf(text), '\n'), decoded);
  if (bytes.length > MAX_EDITED_BYTES)
    throw new ForgeError('QUOTA_EXCEEDED', 'The text is larger than 2 MB.', { detail: 'Nothing was written.' });
  // Flushing the new file takes long enough for another program to save.
  await writeEntry(file.absolute, { kind: 'file', bytes, mode: file.stats.mode & 0o7777 }, 'save', async () => {
    if (!(await readEntry(file.absolute))?.bytes.equals(before)) throw changedOutside(given);
  });
  return hashOf(bytes);
}
