import { parseJson } from '@shared/domain/json-values';
import Type from 'typebox';
import { Check } from 'typebox/value';
import { matches } from './reading';

interface Covered {
  covered: number;
  total: number;
}

const IstanbulSummary = Type.Object({
  total: Type.Object({ lines: Type.Object({ covered: Type.Number(), total: Type.Number() }) }),
});

function sum(text: string, pattern: RegExp): number {
  let total = 0;
  for (const [, count] of text.matchAll(pattern)) total += Number(count);
  return total;
}

/** A block is listed once for each package whose tests could reach it. */
function readGoProfile(text: string): Covered {
  const blocks = new Map<string | undefined, Covered>();
  for (const [, block, statements, hits] of text.matchAll(/^(\S+) (\d+) (\d+)$/gm)) {
    const total = Number(statements);
    blocks.set(block, { total, covered: hits === '0' ? (blocks.get(block)?.covered ?? 0) : total });
  }
  return together([...blocks.values()]);
}

function readXml(text: string): Covered | null {
  const cobertura = /<coverage [^<>]{0,1000}>/.exec(text)?.[0];
  if (cobertura)
    return { covered: sum(cobertura, /lines-covered="(\d+)"/g), total: sum(cobertura, /lines-valid="(\d+)"/g) };
  // JaCoCo's last counters are the whole report's.
  const last = text.slice(text.lastIndexOf('<counter type="LINE"'));
  const [, missed, covered] = /^<counter type="LINE" missed="(\d+)" covered="(\d+)"/.exec(last) ?? [];
  return covered === undefined ? null : { covered: Number(covered), total: Number(covered) + Number(missed) };
}

/** lcov, Cobertura, JaCoCo, istanbul's summary or Go's profile, told apart by their content. */
export function readCoverageReport(text: string): Covered | null {
  if (text.startsWith('mode: ')) return readGoProfile(text);
  if (text.startsWith('<')) return readXml(text);
  if (!text.startsWith('{')) return { covered: sum(text, /^LH:(\d+)/gm), total: sum(text, /^LF:(\d+)/gm) };
  const summary = parseJson(text);
  return Check(IstanbulSummary, summary) ? summary.total.lines : null;
}

export function together(parts: Covered[]): Covered {
  return parts.reduce((sofar, part) => ({ covered: sofar.covered + part.covered, total: sofar.total + part.total }), {
    covered: 0,
    total: 0,
  });
}

/** Rounded down, so that 79.999% does not pass for 80%. */
export function percentOf({ covered, total }: Covered): number | null {
  return total > 0 ? Math.floor((covered * 10_000) / total) / 100 : null;
}

function tableTotals(lines: string[]): number[] {
  let column = -1;
  return lines.flatMap((line) => {
    if (!/^(?:[ℹ#] )?(?:all files|file) +\|/i.test(line)) return [];
    const cells = line.split('|').map((cell) => cell.trim());
    const heading = cells.findIndex((cell) => cell === '% Lines' || cell === 'line %');
    if (heading >= 0) column = heading;
    return heading < 0 && /^[\d.]+$/.test(cells[column] ?? '') ? Number(cells[column]) : [];
  });
}

const printedTotals = [
  /^Lines +: ([\d.]+)% \(/,
  /^TOTAL(?: +\d+){2,4} +([\d.]+)%$/,
  /^total:\s+\(statements\)\s+([\d.]+)%$/,
  /^([\d.]+)% coverage, \d+\/\d+ lines covered/,
  /(?:^|\t)coverage: ([\d.]+)% of statements/,
];

/** Percentages cannot be added up, so of several packages the lowest counts. */
export function printedCoverage(lines: string[]): number | null {
  const candidates = [
    tableTotals(lines),
    ...printedTotals.map((pattern) => matches(lines, pattern).flat().map(Number)),
  ];
  const found = candidates.map((totals) => totals.filter((total) => total <= 100)).find((totals) => totals.length > 0);
  return found?.reduce((lowest, total) => Math.min(lowest, total)) ?? null;
}
