// What the model is told of a command.
import { describeCounts, describeDiagnostic } from '@shared/domain/check-wording';
import { formatCommand } from '@shared/domain/command-line';
import { describeDenial } from '@shared/domain/denials';
import type { Check } from '@shared/domain/project';
import type { Denial } from '@shared/domain/sandbox';
import type { CommandOutcome, JobStart } from '@shared/workers/exec';
import type { RunReading } from '@shared/workers/exec-checks';

/** About 1,000 tokens. `get_diagnostics` has more. */
const MAX_TOLD_LENGTH = 4000;

export interface CheckedRun extends RunReading {
  check: Check;
  /** What ran: the check, or a part of it. */
  command: string;
  number: number;
  outcome: CommandOutcome;
}

function describeOutput(runId: string, excerpt: string): string {
  return excerpt.trim() ? `Output (id "${runId}"):\n${excerpt}` : 'No output.';
}

function withOffer(denial: Denial): string {
  const offer = denial.lift
    ? `If the task needs it, call again with "lift": ${JSON.stringify(denial.lift)}, and the user is asked.`
    : 'No approval lifts this. Go on without it, and say what you could not do.';
  return `SANDBOX_DENIED: ${describeDenial(denial)} ${offer}`;
}

export function describeOutcome(command: string, runId: string, outcome: CommandOutcome, found: string[] = []): string {
  const { exitCode, error, excerpt, denials } = outcome;
  const ownEnd = exitCode === null ? 'Ended by a signal.' : `Exit code ${exitCode}.`;
  const ending = error ? `${error.code}: ${error.message} ${error.detail}`.trim() : ownEnd;
  return [`$ ${command}`, ending, ...denials.map(withOffer), ...found, describeOutput(runId, excerpt)].join('\n');
}

/** The counts, and as many diagnostics as fit. */
export function describeReading({ summary, diagnostics }: RunReading, maxLength = MAX_TOLD_LENGTH): string[] {
  let length = 0;
  const told = diagnostics
    .map((diagnostic) => `- ${describeDiagnostic(diagnostic)}`)
    .filter((line) => (length += line.length) <= maxLength);
  const untold = summary.errors + summary.warnings - told.length;
  return [describeCounts(summary), ...told, untold > 0 ? `- and ${untold} more` : ''].filter(Boolean);
}

export function describeCheck({ check, command, number, outcome, ...reading }: CheckedRun): string {
  const whole = formatCommand(check);
  const part = command === whole ? [] : [`Only this part ran: ${command}`];
  return describeOutcome(whole, String(number), outcome, [...part, ...describeReading(reading)]);
}

export function describeJobStart(command: string, runId: string, port: number | null, start: JobStart): string {
  const reach = start.listens
    ? `Later commands reach it at localhost:${port}.`
    : port && `Later commands cannot reach it at localhost:${port} so far.`;
  return [
    `$ ${command}`,
    `It runs as the background job "${runId}": get_command_output reads it, and stop_process ends it.`,
    reach ?? 'It was given no port, so do not count on later commands reaching it.',
    describeOutput(runId, start.excerpt),
  ].join('\n');
}
