import { pathToFileURL } from 'node:url';
import type { TestCounts } from '@shared/domain/checks';
import { printedCoverage } from './coverage';
import { cargo } from './formats/cargo';
import { compiler, likeliestCause } from './formats/generic';
import { goTest } from './formats/go';
import { bun, eslint, jest, tsc, vitest } from './formats/javascript';
import { splitOffJson } from './formats/json';
import { readJunit } from './formats/junit';
import { gradle, maven } from './formats/jvm';
import { nodeSpec, tap } from './formats/node-test';
import { pytest } from './formats/pytest';
import { boundedLines, type Format, type Problem, type Reading, sumOf } from './reading';

/** All of them read all output, because a script hides which tools it runs. */
const formats: Format[] = [
  tsc,
  eslint,
  vitest,
  jest,
  nodeSpec,
  tap,
  bun,
  pytest,
  cargo,
  goTest,
  maven,
  gradle,
  compiler,
];

/** Of more, both ends are read. */
const MAX_LINES = 400_000;

export interface Parsed {
  problems: Problem[];
  tests: TestCounts | null;
  coverage: number | null;
  stoppedEarly: boolean;
  passedTests: string[];
  /** No format knew why the command failed, so its one error is a guess. */
  isGuess: boolean;
  /** Some of the output was not read. */
  isPartial: boolean;
}

/** Makes paths relative, so that runs in two worktrees can be compared. */
export function withoutRoot(text: string, root: string): string {
  const inJson = JSON.stringify(`${root}\\`).slice(1, -1);
  const spellings = [`${pathToFileURL(root).href}/`, `file://${root}/`, `${root}/`, inJson, `${root}\\`];
  return spellings.reduce((rest, spelling) => rest.replaceAll(spelling, ''), text).replaceAll(root, '.');
}

interface Section {
  folder?: string;
  lines: string[];
}

/** One for each package. pnpm names it before every line, and npm after the output of one that failed. */
function sectionsOf(lines: string[]): Section[] {
  let current: Section = { lines: [] };
  const sections = [current];
  const byPrefix = new Map<string, Section>();
  for (const line of lines) {
    const [whole = '', prefix, folder, mark] = /^((\S{1,200}) [\w:.-]{1,50}?)(\$|:)(?: |$)/.exec(line) ?? [];
    if (prefix && mark === '$' && !byPrefix.has(prefix)) byPrefix.set(prefix, { folder, lines: [] });
    const prefixed = byPrefix.get(prefix ?? '');
    if (/^> @?[^\s@]+@\S* \S+$/.test(line)) sections.push((current = { lines: [] }));
    current.folder ??= /^npm (?:error|ERR!) +(?:at )?(?:path|location):? (.+)/.exec(line)?.[1];
    (prefixed ?? current).lines.push(prefixed ? line.slice(whole.length) : line);
  }
  return [...sections, ...byPrefix.values()];
}

const totalOf = (counts: TestCounts | null): number => (counts ? counts.passed + counts.failed + counts.skipped : 0);
const countsOf = (readings: Reading[]): TestCounts | null => sumOf(readings.flatMap(({ counts = [] }) => counts));

/** Machine formats take the place of what was printed about tests, unless they cover fewer. */
function preferMachine(printed: Reading[], machine: Reading[]): Reading[] {
  const [told, recorded] = [countsOf(printed), countsOf(machine)];
  const isAboutTests = ({ counts = [], problems }: Reading): boolean =>
    counts.length > 0 || problems.some(({ test }) => test !== undefined);
  if (!recorded || totalOf(recorded) < totalOf(told) || recorded.failed < (told?.failed ?? 0))
    return [...printed, ...machine.filter((reading) => !isAboutTests(reading))];
  const withoutTests = (reading: Reading): Reading => {
    const problems = reading.problems.filter(({ test, testFile }) => (test ?? testFile) === undefined);
    return { ...reading, problems, counts: [] };
  };
  return [...printed.map(withoutTests), ...machine];
}

export function inFolder(folder: string | undefined): (reading: Reading) => Reading {
  return (reading) => ({
    ...reading,
    problems: reading.problems.map((problem) => ({ ...problem, folder: problem.folder ?? folder })),
  });
}

/** `output` is plain text that has been through `withoutRoot`, and `reports` are from the files that the command wrote. */
export function parseOutput(output: string, failed: boolean, reports: Reading[] = []): Parsed {
  const all = output.split('\n').filter(Boolean);
  const isPartial = all.length > MAX_LINES;
  const sections = sectionsOf(isPartial ? all.toSpliced(MAX_LINES / 2, all.length - MAX_LINES) : all).map(
    ({ folder, lines }) => {
      const { reports, rest } = splitOffJson(lines);
      return { folder, reports, lines: boundedLines(rest) };
    },
  );
  const xmlStart = output.search(/^<testsuites\b/m);
  const printedXml = xmlStart < 0 ? null : readJunit(output.slice(xmlStart, output.lastIndexOf('</testsuites>') + 13));
  const printedReports = [
    ...sections.flatMap(({ folder, reports }) => reports.map(inFolder(folder))),
    printedXml ?? [],
  ].flat();
  const readings = preferMachine(
    sections.flatMap(({ folder, lines }) => formats.map((read) => read(lines)).map(inFolder(folder))),
    // The same run may be both printed and written.
    countsOf(printedReports) ? printedReports : [...printedReports, ...reports],
  );

  const lines = sections.flatMap((section) => section.lines);
  const problems = readings.flatMap((reading) => reading.problems);
  const isGuess = failed && !problems.some(({ severity }) => severity === 'error');
  return {
    problems: isGuess ? [likeliestCause(lines), ...problems] : problems,
    tests: countsOf(readings),
    coverage: printedCoverage(lines),
    stoppedEarly: readings.some(({ stoppedEarly }) => stoppedEarly),
    passedTests: readings.flatMap(({ passedTests = [] }) => passedTests),
    isGuess,
    isPartial,
  };
}
