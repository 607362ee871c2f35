/** The columns that a tab counts for when depths are compared. */
const TAB_WIDTH = 4;
/** A step of one column aligns a comment's stars, and is no level. */
const MIN_LEVEL_WIDTH = 2;

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}

function widthOf(indent: string): number {
  return indent.length + (indent.split('\t').length - 1) * (TAB_WIDTH - 1);
}

/** The commonest step inwards from one line to the next. */
function levelWidthOf(lines: string[]): number | undefined {
  const widths = lines.filter((line) => line.trim()).map((line) => widthOf(indentOf(line)));
  const counts = new Map<number, number>();
  for (const [row, width] of widths.entries()) {
    const step = width - (widths[row - 1] ?? width);
    if (step >= MIN_LEVEL_WIDTH) counts.set(step, (counts.get(step) ?? 0) + 1);
  }
  return [...counts].sort((one, other) => other[1] - one[1] || one[0] - other[0])[0]?.[0];
}

export interface IndentStyle {
  usesTabs: boolean;
  levelWidth: number | undefined;
}

export function indentStyleOf(lines: string[]): IndentStyle {
  const starting = (indent: string): number => lines.filter((line) => line.startsWith(indent)).length;
  const usesTabs = starting('\t') > starting('  ');
  return { usesTabs, levelWidth: usesTabs ? TAB_WIDTH : levelWidthOf(lines) };
}

/** The file's indent for each width in the model's text, shallowest first; null if they nest differently. */
function pairIndents(sought: string[], found: string[]): [number, string][] | null {
  const indents = new Map<number, string>();
  for (const [row, line] of sought.entries()) {
    if (!line.trim()) continue;
    const [width, indent] = [widthOf(indentOf(line)), indentOf(found[row] ?? '')];
    if (widthOf(indents.get(width) ?? indent) !== widthOf(indent)) return null;
    indents.set(width, indent);
  }
  const pairs = [...indents].sort(([one], [other]) => one - other);
  const rises = pairs.every(([, indent], at) => at === 0 || widthOf(indent) > widthOf(pairs[at - 1]?.[1] ?? ''));
  return rises ? pairs : null;
}

/**
 * Gives `replacement` the indentation that the file has where the model wrote `sought` for `found`. Null where that
 * would be a guess, which in Python or YAML changes the meaning.
 */
export function reindent(
  replacement: string[],
  sought: string[],
  found: string[],
  style: IndentStyle,
): string[] | null {
  const pairs = pairIndents(sought, found);
  const [first, last] = [pairs?.[0], pairs?.at(-1)];
  if (!pairs || !first || !last) return null;
  const ownLevel = levelWidthOf(replacement);
  const levelScale = ownLevel && style.levelWidth ? style.levelWidth / ownLevel : 1;
  const scale = first === last ? levelScale : (widthOf(last[1]) - widthOf(first[1])) / (last[0] - first[0]);
  const usesTabs = last[1] ? last[1].startsWith('\t') : style.usesTabs;

  const reindented: string[] = [];
  for (const line of replacement) {
    const text = line.slice(indentOf(line).length);
    const width = widthOf(indentOf(line));
    const [knownWidth, known] = pairs.findLast(([candidate]) => candidate <= width) ?? first;
    const aligning = (width - knownWidth) & 1;
    const wanted = widthOf(known) + Math.round((width - knownWidth - aligning) * scale) + aligning;
    if (!text) reindented.push('');
    else if (wanted < 0) return null;
    else if (width === knownWidth) reindented.push(known + text);
    else if (usesTabs) reindented.push('\t'.repeat(wanted / TAB_WIDTH) + ' '.repeat(wanted % TAB_WIDTH) + text);
    else reindented.push(' '.repeat(wanted) + text);
  }
  return reindented;
}
