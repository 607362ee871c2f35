import { showInvisible } from '@shared/domain/approvals';
import type { HookOutcome } from '@shared/domain/hook-terms';
import type { Hook, HookCandidate, HookDefinition, HookResult } from '@shared/domain/hooks';
import { bold, dim, duration, green, indent, lines, oneLine, paragraphs, red, yellow } from '../terminal/text';

const standings: Record<Hook['standing'], string> = {
  active: '',
  offered: 'not accepted',
  changed: 'its scripts have changed',
  withdrawn: 'no longer in the file; the accepted copy runs',
};

const outcomes: Record<HookOutcome, string> = {
  passed: 'It passed',
  blocked: 'It would block the call',
  asked: 'It would ask for your approval',
  failed: 'It failed',
};

function describeDefinition(hook: HookDefinition, first: string, notes: (string | false)[]): string {
  const { event, matcher, paths, condition, command, problem } = hook;
  const when = oneLine([matcher, paths, condition].filter(Boolean).join(' '));
  return lines(
    [first, bold(event ?? '—'), when, ...notes].filter(Boolean).join('  '),
    indent(lines(showInvisible(command), problem !== null && red(oneLine(problem)))),
  );
}

export function describeHook(hook: Hook): string {
  const { id, source, origin, enabled, unconfined, standing, scripts } = hook;
  const warnings = [!enabled && 'off', unconfined && 'unconfined', standings[standing]].filter(Boolean).join(', ');
  return lines(
    describeDefinition(hook, id, [dim(oneLine(`${source} ${origin}`.trim())), warnings !== '' && yellow(warnings)]),
    standing !== 'active' && scripts.length > 0 && indent(dim(showInvisible(`Scripts: ${scripts.join(', ')}`))),
  );
}

export function describeCandidate(hook: HookCandidate): string {
  return describeDefinition(hook, '', [hook.isSaved && dim('saved already')]);
}

export function describeTrial(trial: HookResult & { matches: boolean; input: string }): string {
  const { outcome, exitCode, durationMs, sandboxed, message, output, matches, input } = trial;
  const place = sandboxed ? "in the sandbox, with the project's files read-only" : 'unconfined';
  const facts = exitCode === null ? '' : `: exit code ${exitCode} after ${duration(durationMs)}, ${place}`;
  return paragraphs(
    lines(
      (outcome === 'passed' ? green : red)(`${outcomes[outcome]}${facts}.`),
      !matches && yellow('Its matcher does not fit this call, so a task would not have run it.'),
    ),
    message !== '' && lines(dim('The model is told'), indent(message)),
    output !== '' && output !== message && lines(dim('It printed'), indent(output)),
    lines(dim('Its standard input'), indent(input)),
  );
}
