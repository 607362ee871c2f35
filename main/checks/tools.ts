import { describeReading } from '../tasks/command-reports';
import { type CommandReport, runCommand } from '../tasks/commands';
import { type BrokerTools, refusal } from '../tools/broker-call';
import { firstResults } from './first-run';
import { diagnosticsOf } from './readings';

/** For all checks together. */
const MAX_DIAGNOSTICS_LENGTH = 12_000;

export const checkToolHandlers: BrokerTools<'run_check' | 'get_diagnostics'> = {
  async get_diagnostics(_args, { run, record }) {
    const { checks, row } = record;
    const described = await run.store.transact(run.ref.tenant, async (tables) => {
      const results = checks.length > 0 ? checks : await firstResults(tables, row);
      const room = MAX_DIAGNOSTICS_LENGTH / Math.max(results.filter(({ passed }) => !passed).length, 1);
      const parts: string[] = [];
      for (const result of results.toSorted((one, other) => Number(one.passed) - Number(other.passed))) {
        const { command, passed, runId } = result;
        const diagnostics = await diagnosticsOf(tables, row.id, Number(runId));
        const heading = `$ ${command}: ${passed ? 'passed' : 'FAILED'} (output id "${runId}")`;
        parts.push(
          [heading, ...describeReading({ summary: result, diagnostics }, passed ? undefined : room)].join('\n'),
        );
      }
      return parts;
    });
    const age = 'These are from the last run of each check. Edits made since then are not in them.';
    return () => ({
      text: described.length > 0 ? [age, ...described].join('\n\n') : 'No check has run in this task yet.',
    });
  },

  async run_check({ kind, lift }, { run, record, call }) {
    const { checks } = record.row.options;
    const reports: CommandReport[] = [];
    for (const check of checks.filter((candidate) => candidate.kind === kind)) {
      reports.push(await runCommand(run, { ...check, lift, callId: call.id }));
    }
    const kinds = [...new Set(checks.map((check) => check.kind))].join(', ') || 'none';
    if (reports.length === 0) return () => refusal(`This task has no ${kind} check.`, `Its kinds of check: ${kinds}.`);
    return () => ({
      text: reports.map(({ text }) => text).join('\n\n'),
      error: reports.find(({ error }) => error)?.error,
      passed: reports.every(({ passed }) => passed),
    });
  },
};
