import type { Terminal } from '@shared/api/terminals';
import { isSettled } from '@shared/domain/task-status';
import { ForgeError } from '@shared/errors';
import { getProject } from '../projects/projects';
import { readSettings } from '../settings';
import { isConfined } from '../tenants/reach';
import { listAgentCommands } from '../terminals/agent-commands';
import { terminalEnvironment } from '../terminals/environment';
import type { TerminalRecord } from '../terminals/records';
import { readTail } from '../terminals/tail';
import type { Opening } from '../terminals/terminals';
import type { ApiServices, HandlerFactory } from './context';

/** For each terminal, the connection that last typed or resized. Two windows must not both answer a query. */
const drivers = new WeakMap<TerminalRecord, symbol>();

function present(record: TerminalRecord, program: string | null = null): Terminal {
  const { id, projectId, taskId, name, cwd, startedAt, ending, closed } = record;
  return { id, projectId, taskId, name, cwd, startedAt, program, ending, closed };
}

async function findPlace(
  { store, ledger }: ApiServices,
  tenant: string,
  { projectId, taskId }: { projectId: string; taskId?: string },
): Promise<Pick<Opening, 'projectId' | 'taskId' | 'cwd'>> {
  const project = await store.transact(tenant, (tables) => getProject(tables, projectId));
  const checkout = { projectId, taskId: null, cwd: project.path };
  if (taskId === undefined) return checkout;
  const { row } = await ledger.read(await ledger.resolve(tenant, taskId));
  if (row.projectId !== projectId) throw new ForgeError('INVALID_INPUT', 'The task belongs to another project.');
  if (row.worktree?.inPlace) return checkout;
  // What a settled task has left on disk may be cleaned away at any time.
  if (row.worktree && !isSettled(row.status)) return { projectId, taskId: row.id, cwd: row.worktree.root };
  throw new ForgeError('INVALID_TASK_STATE', 'This task has no worktree.', {
    detail: 'A task has one from the approval of its plan until it is applied or discarded.',
  });
}

export const terminalsHandlers: HandlerFactory<'terminals'> = (services, caller) => {
  const { terminals, store, ledger, policies, dataFolder } = services;
  const { identity } = caller;
  const { tenant } = identity;
  const connection = Symbol();
  const find = (terminalId: string): Promise<TerminalRecord> => terminals.find(identity, terminalId);

  return {
    async 'terminals.list'({ projectId, withClosed }) {
      const { allow } = (await policies.resolve(caller)).roles[identity.role];
      const mayOpen = allow.includes('command') && !isConfined(services, caller);
      const records = (mayOpen ? await terminals.list(identity) : []).filter(
        (record) => (projectId ?? record.projectId) === record.projectId && (withClosed || !record.closed),
      );
      const live = records.find(({ ending }) => !ending);
      const programs =
        live && (await terminals.whileRunning(live, (worker) => worker.call('foregroundPrograms', null)));
      return { terminals: records.map((record) => present(record, programs?.[record.id])), mayOpen };
    },
    async 'terminals.open'({ columns, rows, ...where }) {
      const place = await findPlace(services, tenant, where);
      const { terminalShell: shell } = await store.transact(tenant, readSettings);
      const env = terminalEnvironment(caller, dataFolder);
      const record = await terminals.open(identity, { ...place, shell, env, columns, rows });
      drivers.set(record, connection);
      return present(record);
    },
    async 'terminals.read'({ terminalId, offset: asked, followBytes }) {
      const record = await find(terminalId);
      const offset = followBytes ? Math.max(asked, record.clearedAt) : asked;
      const chunk = await terminals.read(record, { offset, followBytes });
      return { ...chunk, skipped: chunk.offset > offset, modes: chunk.offset > asked ? chunk.modes : '' };
    },
    'terminals.tail': async ({ terminalId, lines }) => readTail(services, caller, await find(terminalId), lines),
    async 'terminals.write'({ terminalId, keystrokes, kind }) {
      const record = await find(terminalId);
      if (kind === 'answer' && drivers.get(record) !== connection) return null;
      drivers.set(record, connection);
      const input = { id: record.id, keystrokes, isBinary: kind === 'binary' };
      return terminals.whileRunning(record, (worker) => worker.call('writeShell', input));
    },
    async 'terminals.resize'({ terminalId, ...size }) {
      const record = await find(terminalId);
      drivers.set(record, connection);
      return terminals.whileRunning(record, (worker) => worker.call('resizeShell', { id: record.id, ...size }));
    },
    async 'terminals.clear'({ terminalId, offset }) {
      const record = await find(terminalId);
      const { size } = await terminals.read(record, { offset });
      await terminals.update(record, { clearedAt: Math.min(offset, size) });
      return null;
    },
    async 'terminals.kill'({ terminalId }) {
      const record = await find(terminalId);
      await terminals.kill(record);
      return present(record);
    },
    async 'terminals.close'({ terminalId }) {
      const record = await find(terminalId);
      const keepsOutput = !record.closed && (await store.transact(tenant, readSettings)).terminalKeepOutput === 'on';
      await terminals.kill(record);
      await (keepsOutput ? terminals.update(record, { closed: true }) : terminals.remove({ tenant, id: record.id }));
      return { ...present(record), closed: true };
    },
    async 'terminals.agentCommands'({ projectId, taskId }) {
      const task = taskId === undefined ? null : await ledger.resolve(tenant, taskId);
      return store.transact(tenant, (tables) => listAgentCommands(tables, { projectId, ...(task && { id: task.id }) }));
    },
  };
};
