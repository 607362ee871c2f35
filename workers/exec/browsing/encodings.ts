import { isUtf8 } from 'node:buffer';
import type { Encoding } from '@shared/domain/files';
import iconv from 'iconv-lite';
import { isBinary } from '../files/entry';

export interface Spelling {
  encoding: Encoding;
  bom: boolean;
}

const marks: [hex: string, encoding: Encoding][] = [
  ['efbbbf', 'utf-8'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
];

/** Both bytes of a common Chinese character are high, while an accented letter mostly stands between plain ones. */
function looksChinese(bytes: Buffer): boolean {
  const raw = bytes.toString('latin1');
  const [high, paired] = [
    raw.replace(/[^\x80-\xff]+/g, '').length,
    raw.length - raw.replace(/[\xa1-\xfe]{2}/g, '').length,
  ];
  return paired > high * 0.7;
}

/** `whole` is false for the start of a file, which may end inside a character. Null for a binary file. */
export function guessSpelling(bytes: Buffer, whole = true): Spelling | null {
  const marked = marks.find(([hex]) => bytes.toString('hex', 0, 3).startsWith(hex));
  if (marked) return { encoding: marked[1], bom: true };
  if (isBinary(bytes)) return null;
  const isUnicode = (whole ? [0] : [0, 1, 2, 3]).some((cut) => isUtf8(bytes.subarray(0, bytes.length - cut)));
  return { encoding: isUnicode ? 'utf-8' : looksChinese(bytes) ? 'gb18030' : 'windows-1252', bom: false };
}

export function decodeAs(bytes: Buffer, { encoding, bom }: Spelling): string {
  return iconv.decode(bytes, encoding, { stripBOM: bom });
}

export function encode(text: string, { encoding, bom }: Spelling): Buffer {
  return iconv.encode(text, encoding, { addBOM: bom });
}

/** Without `isExact`, writing the text back would alter bytes that nobody has edited. Null for a binary file. */
export function decode(bytes: Buffer): (Spelling & { text: string; isExact: boolean }) | null {
  const spelling = guessSpelling(bytes);
  if (!spelling) return null;
  const text = decodeAs(bytes, spelling);
  const isLossy = spelling.encoding === 'windows-1252' && text.includes('\ufffd');
  return { ...spelling, text, isExact: !isLossy && encode(text, spelling).equals(bytes) };
}
