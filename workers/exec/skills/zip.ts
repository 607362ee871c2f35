// fflate lists the entries. It reads no mode, which is what tells a link, and it inflates on past a false size.
import { crc32, inflateRawSync } from 'node:zlib';
import { unzipSync } from 'fflate';

export interface ZipEntry {
  name: string;
  content: Buffer;
  mode: number;
}

const END_SIGNATURE = Buffer.from('PK\x05\x06');
const STORED = 0;

/** `admit` is given each entry's stated size before it is unpacked, and no entry gets more room than that. */
export function readZip(zip: Buffer, admit: (name: string, bytes: number) => void): ZipEntry[] {
  const entries: ZipEntry[] = [];
  const short = (at: number): number => zip.readUInt16LE(at);
  let record = zip.readUInt32LE(zip.lastIndexOf(END_SIGNATURE) + 16);
  unzipSync(zip, {
    filter({ name, size, originalSize, compression }) {
      admit(name, Math.max(size, originalSize));
      const [checksum, mode, header] = [
        zip.readUInt32LE(record + 16),
        short(record + 40),
        zip.readUInt32LE(record + 42),
      ];
      record += 46 + short(record + 28) + short(record + 30) + short(record + 32);
      if (/[/\\]$/.test(name)) return false;
      const start = header + 30 + short(header + 26) + short(header + 28);
      const packed = zip.subarray(start, start + size);
      const content = compression === STORED ? packed : inflateRawSync(packed, { maxOutputLength: originalSize || 1 });
      if (crc32(content) !== checksum) throw new Error(`${name} is damaged`);
      entries.push({ name, content, mode });
      return false;
    },
  });
  return entries;
}
