// The plain view of a file that is too large for the editor, or is binary.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { PAGE_ROWS } from '@shared/domain/file-terms';
import type { RowPage } from '@shared/domain/files';
import { ForgeError } from '@shared/errors';
import type { BrowseScope } from '@shared/workers/exec-files';
import { decodeAs, guessSpelling, type Spelling } from './encodings';
import { locate, stampOf } from './locate';

/** Finding the lines reads the whole file once. */
const MAX_BYTES = 1024 * 1024 * 1024;
/** A longer line goes on in the next row, so that a page has a bounded size. */
const ROW_BYTES = 240;
const HEX_ROW_BYTES = 16;
const SNIFFED_BYTES = 64 * 1024;
const READ_BYTES = 1024 * 1024;
const KEPT_LAYOUTS = 4;
const LINE_FEED = 0x0a;

/** Where each page of rows begins. */
interface Layout {
  pages: { offset: number; line: number; startsLine: boolean }[];
  total: number;
}

const layouts = new Map<string, Promise<Layout>>();

function readRange(file: string, start: number, length: number): Promise<Buffer> {
  return buffer(createReadStream(file, { start, end: start + length - 1 }));
}

/** Null for what is shown as bytes. UTF-16 is, because its lines cannot be found by one byte. */
export async function spellingOfLarge(file: string): Promise<Spelling | null> {
  const spelling = guessSpelling(await readRange(file, 0, SNIFFED_BYTES), false);
  return spelling?.encoding.startsWith('utf-16') ? null : spelling;
}

/** Never inside a character. */
function endOfRow(bytes: Buffer, start: number, { encoding }: Spelling): number {
  const limit = Math.min(start + ROW_BYTES, bytes.length);
  let end = start;
  while (end < limit) if (bytes[end++] === LINE_FEED) return end;
  if (encoding === 'utf-8') while (end > limit - 3 && ((bytes[end] ?? 0) & 0xc0) === 0x80) end--;
  if (encoding === 'gb18030') for (end = start; end < limit;) end += (bytes[end] ?? 0) > 0x80 ? 2 : 1;
  return Math.min(end, bytes.length);
}

async function measure(file: string, spelling: Spelling): Promise<Layout> {
  const layout: Layout = { pages: [], total: 0 };
  let [offset, line, startsLine] = [0, 1, true];
  for (let isLast = false; !isLast;) {
    const bytes = await readRange(file, offset, READ_BYTES);
    isLast = bytes.length < READ_BYTES;
    let start = 0;
    // A row that begins near the end of these bytes waits for the next read.
    while (start < bytes.length - (isLast ? 0 : ROW_BYTES + 1)) {
      if (layout.total++ % PAGE_ROWS === 0) layout.pages.push({ offset: offset + start, line, startsLine });
      start = endOfRow(bytes, start, spelling);
      startsLine = bytes[start - 1] === LINE_FEED;
      if (startsLine) line++;
    }
    offset += start;
  }
  return layout;
}

function layoutOf(key: string, file: string, spelling: Spelling): Promise<Layout> {
  const layout = layouts.get(key) ?? measure(file, spelling);
  layouts.set(key, layout);
  layout.catch(() => layouts.delete(key));
  for (const oldest of [...layouts.keys()].slice(0, -KEPT_LAYOUTS)) layouts.delete(oldest);
  return layout;
}

async function hexRows(file: string, size: number, row: number): Promise<RowPage> {
  const first = row - (row % PAGE_ROWS);
  const bytes = await readRange(file, first * HEX_ROW_BYTES, PAGE_ROWS * HEX_ROW_BYTES);
  const rows = Array.from({ length: Math.ceil(bytes.length / HEX_ROW_BYTES) }, (_, index) => {
    const part = bytes.subarray(index * HEX_ROW_BYTES, (index + 1) * HEX_ROW_BYTES);
    const hex = part
      .toString('hex')
      .replace(/../g, '$& ')
      .padEnd(HEX_ROW_BYTES * 3);
    const label = ((first + index) * HEX_ROW_BYTES).toString(16).padStart(8, '0');
    return { label, text: `${hex} ${part.toString('latin1').replace(/[^ -~]/g, '.')}` };
  });
  return { rows, first, total: Math.ceil(size / HEX_ROW_BYTES) };
}

export async function readRows(
  scope: BrowseScope,
  given: string,
  at: { row?: number; line?: number },
): Promise<RowPage> {
  const { absolute, stats, isSensitive } = await locate(scope, given, 'file');
  if (isSensitive)
    throw new ForgeError(
      'SENSITIVE_FILE_ACCESS_DENIED',
      `"${given}" may hold secrets, and is not plain text of up to 2 MB.`,
    );
  const spelling = await spellingOfLarge(absolute);
  if (!spelling) return hexRows(absolute, stats.size, at.row ?? 0);
  if (stats.size > MAX_BYTES) throw new ForgeError('QUOTA_EXCEEDED', `"${given}" is larger than 1 GB.`);

  const { pages, total } = await layoutOf(`${absolute} ${stampOf(stats)}`, absolute, spelling);
  const { line: wanted = 1 } = at;
  const number =
    at.row === undefined
      ? pages.findLastIndex(({ line, startsLine }) => line < wanted || (line === wanted && startsLine))
      : Math.floor(at.row / PAGE_ROWS);
  const page = pages[number];
  if (!page) return { rows: [], first: total, total };

  const bytes = await readRange(absolute, page.offset, PAGE_ROWS * (ROW_BYTES + 1) + 1);
  const rows: RowPage['rows'] = [];
  let { line, startsLine } = page;
  for (let start = 0, end; start < bytes.length && rows.length < PAGE_ROWS; start = end) {
    end = endOfRow(bytes, start, spelling);
    const text = decodeAs(bytes.subarray(start, end), spelling).replace(/\r?\n?$/, '');
    rows.push({ label: startsLine ? String(line) : '', text });
    startsLine = bytes[end - 1] === LINE_FEED;
    if (startsLine) line++;
  }
  return { rows, first: number * PAGE_ROWS, total };
}
