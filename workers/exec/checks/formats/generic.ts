import { type Format, matches, messageOf, place, placesIn, type Problem, severityOf } from '../reading';

const compilerLine =
  /^(?:vet: )?([^\s:]+\.[a-zA-Z]\w*):(\d+)(?::(\d+))?:(?: (?:fatal )?(error|warning|note|help)(?:\[[\w-]+\])?:)? (.+)/;

/** `file:line:column: message`, as Go, javac, gcc, mypy and many linters print it. */
export const compiler: Format = (lines) => ({
  problems: matches(lines, compilerLine).flatMap(([path = '', line, column, severity, message = '']) => {
    // With neither, it is as likely a frame of a traceback or a line of a log.
    const isDiagnostic = (severity ?? column) !== undefined && severity !== 'note' && severity !== 'help';
    return isDiagnostic ? { severity: severityOf(severity), message, places: [place(path, line, column)] } : [];
  }),
});

const thrown = /^\s*(?:Uncaught )?[\w.]*(?:Error|Exception)(?: \[\w+\])?:/;
const complaint = /\b(?:error|fatal|fail(?:ed|ure)?|panic)\b/i;
/** A package manager's account of the script that it ran. */
const runnerLine = /^(?:npm (?:error|ERR!|warn|notice)|> |\$ |yarn run |info Visit| ?ELIFECYCLE|error Command failed)/;
const LAST_LINES = 3;
const TRACE_LINES = 60;

/** For a command that failed in no known format: its first exception, else its first complaint, else its last words. */
export function likeliestCause(all: string[]): Problem {
  const lines = all.filter((line) => !runnerLine.test(line));
  const thrownAt = lines.findIndex((line) => thrown.test(line));
  const start = thrownAt < 0 ? lines.findIndex((line) => complaint.test(line)) : thrownAt;
  if (start < 0) return { severity: 'error', message: messageOf(lines.slice(-LAST_LINES)), places: [] };
  const [after, before] = [
    lines.slice(start, start + TRACE_LINES),
    lines.slice(Math.max(start - TRACE_LINES, 0), start),
  ];
  const message = messageOf(thrownAt < 0 ? after.slice(0, LAST_LINES) : after) || (after[0] ?? '').trim();
  // Python prints its frames before the message, the innermost last.
  return { severity: 'error', message, places: [...placesIn(after), ...placesIn(before.reverse())] };
}
