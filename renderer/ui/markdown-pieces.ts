import MarkdownIt from 'markdown-it';

/** A growing reply's last piece is drawn again at each change, so pieces are short where that changes nothing. */
const SHORT_PIECE_LENGTH = 800;
/** Past this, a list, a table or a code block is cut too. */
const PIECE_LENGTH = 6000;
/** A link of the form `[text][name]` works only in the piece that defines the name. */
const REFERENCE = /\][[:]/;

// An image would be fetched unasked, which lets a model send out what it has read. It is shown as a link.
export const parser = new MarkdownIt({ html: false }).disable('image');

/** Where a piece begins. `head` opens again the code block or the table that the piece before it ended in. */
export interface Cut {
  at: number;
  head: string;
}

function lineOffset(lines: string[], line: number): number {
  return lines.slice(0, line).reduce((sum, { length }) => sum + length + 1, 0);
}

function cutBetweenBlocks(text: string, { at, head }: Cut): Cut | null {
  if (text.length - at <= SHORT_PIECE_LENGTH) return null;
  const start = text.slice(at, at + SHORT_PIECE_LENGTH);
  const body = start.slice(0, start.lastIndexOf('\n') + 1);
  if (REFERENCE.test(body)) return null;
  const block = parser.parse(head + body, {}).findLast(({ level, map }) => level === 0 && map);
  const offset = lineOffset((head + body).split('\n'), block?.map?.[0] ?? 0) - head.length;
  return offset > 0 ? { at: at + offset, head: '' } : null;
}

/**
 * Where the piece that begins at `from` ends, or null if it takes the rest. That depends only on the piece's own text,
 * so a cut stays where it is while a reply grows.
 */
export function nextCut(text: string, from: Cut): Cut | null {
  return cutBetweenBlocks(text, from) ?? cutLongPiece(text, from);
}

function cutLongPiece(text: string, { at, head }: Cut): Cut | null {
  if (text.length - at <= PIECE_LENGTH) return null;
  const end = text.lastIndexOf('\n', at + PIECE_LENGTH - 1) + 1;
  // One long line stays whole.
  const body = text.slice(at, end > at ? end : text.indexOf('\n', at) + 1);
  if (!body) return null;

  const lines = (head + body).split('\n');
  const tokens = parser.parse(head + body, {});
  const lastOf = (level: number): (typeof tokens)[number] | undefined =>
    tokens.findLast((token) => token.level === level && token.map && (level === 0 || token.type === 'list_item_open'));
  for (const token of [lastOf(0), lastOf(1)]) {
    const offset = lineOffset(lines, token?.map?.[0] ?? 0) - head.length;
    if (offset > 0 && offset < body.length) return { at: at + offset, head: '' };
  }
  const block = lastOf(0);
  const lineCount = lines.length - 1;
  const isOpenFence = block?.type === 'fence' && block.content.split('\n').length === lineCount;
  const isOpenTable = block?.type === 'table_open' && block.map?.[1] === lineCount;
  const headLines = isOpenFence ? 1 : isOpenTable ? 2 : 0;
  return { at: at + body.length, head: (head + body).slice(0, lineOffset(lines, headLines)) };
}
