// What the model is told of a command.
import { describeDenial } from '@shared/domain/denials';
import type { Denial } from '@shared/domain/sandbox';
import type { CommandOutcome, JobStart } from '@shared/workers/exec';

function describeOutput(runId: string, excerpt: string): string {
  return excerpt.trim() ? `Output (id "${runId}"):\n${excerpt}` : 'No output.';
}

function withOffer(denial: Denial): string {
  const offer = denial.lift
    ? `If the task needs it, call again with "lift": ${JSON.stringify(denial.lift)}, and the user is asked.`
    : 'No approval lifts this. Go on without it, and say what you could not do.';
  return `SANDBOX_DENIED: ${describeDenial(denial)} ${offer}`;
}

export function describeOutcome(command: string, runId: string, outcome: CommandOutcome): string {
  const { exitCode, error, excerpt, denials } = outcome;
  const ownEnd = exitCode === null ? 'Ended by a signal.' : `Exit code ${exitCode}.`;
  const ending = error ? `${error.code}: ${error.message} ${error.detail}`.trim() : ownEnd;
  return [`$ ${command}`, ending, ...denials.map(withOffer), describeOutput(runId, excerpt)].join('\n');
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
