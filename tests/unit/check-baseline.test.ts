import { expect, test, vi } from 'vitest';
import { withOrigins } from '../../main/checks/baseline';
import { inScratch } from '../../main/checks/scratch';

vi.mock('../../main/checks/scratch');

test('a baseline run that timed out labels nothing, is not repeated for a repair, and serves no other task', async () => {
  const runs: Record<string, unknown>[] = [];
  const notices: string[] = [];
  const tables = {
    commandRuns: { find: async ({ taskId }) => runs.filter((run) => !taskId || run.taskId === taskId) },
    tasks: { count: async () => 1 },
    settings: { find: async () => [] },
  };
  const call = vi.fn();
  const runOf = (id: string) => ({
    ...{ ref: { tenant: 'local', id }, dataFolder: '/data', exec: { call }, signal: new AbortController().signal },
    store: { transact: (_tenant, work) => work(tables) },
    ledger: {
      read: async () => ({ project: { id: 'p' }, row: { id, options: {} } }),
      change: async (_ref, work) => work({ emit: ({ message }) => notices.push(message) }),
    },
  });
  vi.mocked(inScratch).mockImplementation(async ({ ref }) => {
    runs.push({ taskId: ref.id, number: 2, errorCode: 'COMMAND_TIMEOUT', durationMs: 600_000 });
    return [{ error: { code: 'COMMAND_TIMEOUT' } }];
  });
  const checked = { number: 1, check: { kind: 'test', program: 'npm', args: ['test'] }, summary: { origins: null } };
  const reports = [{ passed: false, error: null, text: 'It failed.', checked }];

  for (const id of ['first', 'first', 'second']) expect(await withOrigins(runOf(id), reports, 'tree')).toEqual(reports);
  expect(runs.map(({ taskId }) => taskId)).toEqual(['first', 'second']);
  expect(call).not.toHaveBeenCalled();
  const notice =
    'Old failures cannot be told from new ones. npm test did not finish on the files from before the change.';
  expect(notices).toEqual([notice, notice]);
});
