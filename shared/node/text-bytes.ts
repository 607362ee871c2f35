/** As ripgrep reads a file: UTF-8 without a byte-order mark. Null for a binary file. */
export function textOf(bytes: Buffer): Buffer | null {
  const mark = bytes.toString('hex', 0, 3);
  const encoding = mark.startsWith('fffe') ? 'utf-16le' : mark.startsWith('feff') ? 'utf-16be' : null;
  const text = encoding
    ? Buffer.from(new TextDecoder(encoding).decode(bytes))
    : bytes.subarray(mark === 'efbbbf' ? 3 : 0);
  return text.includes(0) ? null : text;
}
