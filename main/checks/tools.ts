import { type CommandReport, runCommand } from '../tasks/commands';
import { type BrokerTools, refusal } from '../tools/broker-call';

export const checkToolHandlers: BrokerTools<'run_check'> = {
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
    });
  },
};
