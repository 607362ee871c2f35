// fflate lists the entries. It reads no mode, which is what tells a link, and it inflates on past a false size.
import { isUtf8 } from 'node:buffer';
import { crc32, inflateRawSync } from 'node:zlib';
import { unzipSync } from 'fflate';

export interface ZipEntry {
  name: string;
  content: Buffer;
  mode: number;
}

const END_SIGNATURE = Buffer.from('PK\x05\x06');
const END_BYTES = 22;
const RECORD_BYTES = 46;
const HEADER_BYTES = 30;
/** An offset with this value is found in a zip64 record. */
const ELSEWHERE = 0xffffffff;
const STORED = 0;
const DEFLATED = 8;
const ENCRYPTED = 1;

/** `admit` is given each entry's stated size before it is unpacked, and no entry gets more room than that. */
export function readZip(zip: Buffer, admit: (name: string, bytes: number) => void): ZipEntry[] {
  const entries: ZipEntry[] = [];
  const short = (at: number): number => zip.readUInt16LE(at);
  function offset(at: number): number {
    const value = zip.readUInt32LE(at);
    if (value === ELSEWHERE) throw new Error('it is in the zip64 format, which is not read');
    return value;
  }
  const end = zip.lastIndexOf(END_SIGNATURE, -END_BYTES);
  if (end === -1) throw new Error('its end is missing');
  let next = offset(end + 16);
  unzipSync(zip, {
    filter({ name: listed, size, originalSize, compression }) {
      const record = next;
      const nameEnd = record + RECORD_BYTES + short(record + 28);
      next = nameEnd + short(record + 30) + short(record + 32);
      // The zip of macOS and of many a Linux writes UTF-8 without the flag that says so.
      const spelling = zip.subarray(record + RECORD_BYTES, nameEnd);
      const name = isUtf8(spelling) ? spelling.toString() : listed;
      admit(name, Math.max(size, originalSize));
      if (/[/\\]$/.test(name)) return false;
      if (short(record + 8) & ENCRYPTED) throw new Error(`${name} needs a password`);
      if (compression !== STORED && compression !== DEFLATED) throw new Error(`${name} is not packed with deflate`);
      const header = offset(record + 42);
      const start = header + HEADER_BYTES + short(header + 26) + short(header + 28);
      const packed = zip.subarray(start, start + size);
      const content = compression === STORED ? packed : inflateRawSync(packed, { maxOutputLength: originalSize || 1 });
      if (crc32(content) !== zip.readUInt32LE(record + 16)) throw new Error(`${name} is damaged`);
      entries.push({ name, content, mode: short(record + 40) });
      return false;
    },
  });
  return entries;
}
