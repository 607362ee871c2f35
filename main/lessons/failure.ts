import { clipEnd } from '@shared/domain/clip';
import { MAX_SITUATION_LENGTH } from '@shared/domain/lesson';

/** Later errors mostly follow from the first ones. */
const MAX_MARKS = 3;
/** A report is an excerpt already. These bound the broker's work on it, whatever it holds. */
const MAX_LINES = 400;
const MAX_LINE_LENGTH = Math.floor(MAX_SITUATION_LENGTH / MAX_MARKS) - 1;

const tellsOfError = /error|exception|panic|fail|assert|not ok|cannot|undefined|expected|not found|[✖✗×]|\w:\d+\b/i;
/** Lines that any failure of a tool has: our own framing, stack frames, totals and package managers' remarks. */
const saysNothing = [
  /^(\$ |> |Exit code |Ended by a signal|No output|Output \(id|The (whole|full) output|\[… |<\/?data-)/,
  /^(at |File "|Traceback |throw |node:|Node\.js v|generatedMessage|code: |failureType|location: |stack: |note: )/,
  /^(npm|pnpm|yarn) (err|warn)|ELIFECYCLE|^make(\[\d+\])?: |^error: (could not compile|test failed|aborting|script)/i,
  /^(\W*\d+ (failed|errors?|problems?)|(#|ℹ) \w+ \d|Tests?( \w+)?:? +\d|test result|Found \d+ error)/i,
  /^\W*(fail(ed|ures|ing tests)?|failed (tests|suites) \d+|errors?)\W*$|^FAIL\s+\S+\s+[\d.]+s$|^test at /i,
  /^(ok\b|[✔✓]|PASS|--- PASS|# Subtest|=== RUN)|\.\.\. ok$|^\S+:\d+(:\d+)?$|^\d+ +\|/,
  /^(\[INFO\]|-->|#\s+(at |node:)|FAILURE: Build|Execution failed for|collected \d|'test failed'|Only this part ran)/,
];
/** How a report lists an error that a parser has found. Its origin differs from task to task. */
const diagnostic = /^- (?:\S+ )?error\b/;
const origin = /^- \[[a-z ]+\]/;

export interface Failure {
  command: string;
  /** Its first errors, as they were printed. */
  lines: string[];
  /** The same without what differs from run to run. */
  marks: string[];
}

export interface Report extends Failure {
  /** The marks of all its lines, since a known failure need not be the first. */
  everyMark: Set<string>;
}

/** Keeps error codes such as TS2322, and drops positions, counts, times, addresses and folders. */
function markOf(line: string): string {
  return line
    .toLowerCase()
    .replace(/^- /, '')
    .replace(/[^\s'"(]*[/\\]/g, '')
    .replace(/\b0x[\da-f]+|\b[\da-f]{8,}\b|\b\d[\d.]* ?(ms|s)?\b/g, '#')
    .replace(/\s+/g, ' ');
}

/** `text` is a failed check's report, whose first line names the command. Null where nothing tells it from another. */
export function readReport(text: string, commands: string[]): Report | null {
  const [first = '', ...rest] = text.split('\n', MAX_LINES);
  // What the sandbox blocked is mended by an install or an approval, whatever was edited meanwhile.
  if (rest.some((line) => line.startsWith('SANDBOX_DENIED: '))) return null;
  const command = commands.filter((known) => first.includes(known)).sort((one, other) => other.length - one.length)[0];
  const telling = rest
    .map((line) => clipEnd(line.replace(origin, '-').trim(), MAX_LINE_LENGTH))
    .filter((line) => /\p{L}{2}/u.test(line) && !saysNothing.some((pattern) => pattern.test(line)));
  const parsed = telling.filter((line) => diagnostic.test(line));
  const errors = parsed.length > 0 ? parsed : telling.filter((line) => tellsOfError.test(line));
  const byMark = new Map((errors.length > 0 ? errors : telling.slice(-MAX_MARKS)).map((line) => [markOf(line), line]));
  if (command === undefined || byMark.size === 0) return null;
  return {
    command,
    lines: [...byMark.values()].slice(0, MAX_MARKS).map((line) => line.replace(/^- /, '')),
    marks: [...byMark.keys()].slice(0, MAX_MARKS),
    everyMark: new Set(telling.map(markOf)),
  };
}

/** Whether most of a known failure's lines are in one of these reports. */
export function showsAgain({ marks }: Pick<Failure, 'marks'>, reports: Report[]): boolean {
  return reports.some(({ everyMark }) => marks.filter((mark) => everyMark.has(mark)).length * 2 > marks.length);
}

export function signatureOf({ marks }: Pick<Failure, 'marks'>): string {
  return marks.toSorted().join('\n');
}
