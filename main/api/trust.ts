import type { ProjectScript } from '@shared/domain/trust-report';
import { getProject } from '../projects/projects';
import { readSettings } from '../settings';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import type { HandlerFactory } from './context';

export const trustHandlers: HandlerFactory<'trust'> = ({ store, supervisor, ledger }, { identity: { tenant } }) => ({
  async 'trust.report'({ projectId }) {
    const { path: root } = await store.transact(tenant, (tables) => getProject(tables, projectId));
    const { ripgrepPath } = await store.transact(tenant, readSettings);
    const report = await onceMoreIfWorkerDies(() => supervisor.indexer().call('inspectTrust', { root, ripgrepPath }));
    // An MCP server often has its token among its arguments.
    const masked = (scripts: ProjectScript[]): ProjectScript[] =>
      scripts.map((script) => ({ ...script, command: ledger.redactor.redact(script.command) }));
    return {
      ...report,
      dangerous: masked(report.dangerous),
      scripts: masked(report.scripts),
      configuration: report.configuration.map((file) => ({ ...file, entries: masked(file.entries) })),
    };
  },
});
