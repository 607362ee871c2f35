import type { CodeSymbol, Definition, FoundFile, Match, Outline, RankedFile } from '@shared/domain/search';
import { bold, cyan, dim, green, indent, lines, oneLine, paragraphs, red, table } from '../terminal/text';

const marked = (text: string): string => bold(red(text));

export function describeMatch({ path, line, column, length, text, textColumn = 1 }: Match): string {
  const [start, end] = [column - textColumn, column - textColumn + length];
  const shown = text.slice(0, start) + marked(text.slice(start, end)) + text.slice(end);
  return `${cyan(oneLine(path))}:${green(String(line))}:${column}:${textColumn > 1 ? dim('…') : ''}${shown}`;
}

export function describeFoundFile({ path, positions }: FoundFile): string {
  return oneLine(
    path.replace(/./gsu, (character, at: number) => (positions.includes(at) ? marked(character) : character)),
  );
}

export function describeDefinitions(definitions: Definition[]): string {
  return table(
    definitions.map(({ path, line, kind, name, parent }) => [
      `${cyan(oneLine(path))}:${green(String(line))}`,
      dim(kind),
      bold(oneLine(name)) + (parent === null ? '' : dim(` in ${oneLine(parent)}`)),
    ]),
  );
}

function span({ line, endLine }: Pick<CodeSymbol, 'line' | 'endLine'>): string {
  return endLine > line ? `${line}-${endLine}` : String(line);
}

export function describeOutline({ symbols, imports }: Pick<Outline, 'symbols' | 'imports'>): string {
  const rows = symbols.map((symbol) => [
    green(span(symbol)),
    dim(symbol.kind),
    indent(oneLine(symbol.name), 2 * symbol.depth) + (symbol.exported ? dim(' (exported)') : ''),
  ]);
  return paragraphs(
    table(rows) || 'No symbols were found in this file.',
    imports.length > 0 && `${dim('Imports:')} ${oneLine(imports.join(', '))}`,
  );
}

export function describeRankedFile({ path, reason, ranges }: RankedFile): string {
  const where = ranges.length > 0 ? dim(`  lines ${ranges.map(span).join(', ')}`) : '';
  return lines(cyan(oneLine(path)) + where, indent(oneLine(reason)));
}
