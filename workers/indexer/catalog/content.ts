import { createHash } from 'node:crypto';
import { closeSync, constants, fstatSync, openSync, readSync, realpathSync, type Stats } from 'node:fs';
import path from 'node:path';
import { MAX_FILE_BYTES } from './entry';
import { textOf } from '@shared/node/text-bytes';

/** A pipe would otherwise block the open for ever. */
const OPEN_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** For bytes that are done with before the next read. Garbage of this kind piles up long before it is collected. */
export function createReadBuffer(): Buffer {
  return Buffer.allocUnsafeSlow(MAX_FILE_BYTES);
}

/** Null for what is too large, is no file, or cannot be read. */
export function readBytes(file: string, into?: Buffer): { stats: Stats; bytes: Buffer } | null {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, OPEN_FLAGS);
    const stats = fstatSync(descriptor);
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return null;
    const bytes = into ?? Buffer.allocUnsafe(stats.size);
    return { stats, bytes: bytes.subarray(0, readSync(descriptor, bytes, 0, stats.size, 0)) };
  } catch {
    return null;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** As git would name these bytes. */
export function blobId(bytes: Buffer): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

/** False where the file, or a folder above it, has become a link since it was listed. */
export function isReachedDirectly(root: string, file: string): boolean {
  const whole = path.join(root, file);
  try {
    const real = realpathSync.native(whole);
    // The disk may spell it in another case or form than git does.
    return (
      real === whole ||
      (process.platform !== 'linux' && real.normalize().toLowerCase() === whole.normalize().toLowerCase())
    );
  } catch {
    return false;
  }
}

/** Null for a file that is binary, too large or out of reach. */
export function readText(root: string, file: string): Buffer | null {
  const read = isReachedDirectly(root, file) ? readBytes(path.join(root, file)) : null;
  return read && textOf(read.bytes);
}
