import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { crc32, inflateRawSync } from 'node:zlib';
import { type Entry, fromBufferPromise, getFileNameLowLevel } from 'yauzl';

export interface ZipEntry {
  name: string;
  content: Buffer;
  mode: number;
}

const UTF8_FLAG = 0x800;

/** The zip of macOS and of many a Linux writes UTF-8 without the flag that says so. */
function nameOf({ fileNameRaw, extraFields }: Entry): string {
  return getFileNameLowLevel(isUtf8(fileNameRaw) ? UTF8_FLAG : 0, fileNameRaw, extraFields, false);
}

/** `admit` is given each entry's stated size before it is unpacked, and no entry gets more room than that. */
export async function readZip(bytes: Buffer, admit: (name: string, bytes: number) => void): Promise<ZipEntry[]> {
  const zip = await fromBufferPromise(bytes, { decodeStrings: false });
  const entries: ZipEntry[] = [];
  for await (const entry of zip.eachEntry()) {
    const [name, size] = [nameOf(entry), entry.uncompressedSize];
    admit(name, Math.max(entry.compressedSize, size));
    if (name.endsWith('/')) continue;
    if (entry.isEncrypted()) throw new Error(`${name} needs a password`);
    if (!entry.canDecodeFileData()) throw new Error(`${name} is not packed with deflate`);
    // Inflated here, because yauzl's error for a false size has no code, and it checks no checksum.
    const packed = await buffer(await zip.openReadStreamPromise(entry, { decodeFileData: false }));
    const content = entry.isCompressed() ? inflateRawSync(packed, { maxOutputLength: size || 1 }) : packed;
    if (crc32(content) !== entry.crc32) throw new Error(`${name} is damaged`);
    entries.push({ name, content, mode: entry.externalFileAttributes >>> 16 });
  }
  return entries;
}
