import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { defaultAccess } from '@shared/domain/access';
import { callerFromEnvironment } from '@shared/node/caller';
import { expect, onTestFinished, test, vi } from 'vitest';
import { dataJobs } from '../../main/data/job';
import { keepRetention, postponeRetention } from '../../main/data/retention';
import { updateSettings } from '../../main/settings';
import { entities } from '../../main/store/entities';
import { Store } from '../../main/store/store';
import { removeLeftovers } from '../../workers/exec/data/leftovers';
import { findUncommitted } from '../../workers/exec/data/uncommitted';
import { createProject, tempFolder } from '../support/project';

const [MINUTE_MS, HOUR_MS] = [60_000, 3_600_000];
const longAgo = '2020-01-01T00:00:00.000Z';

/** Retention reads few of a row's columns, so the others only have to be there. */
function blankRow(name: keyof typeof entities) {
  const columns = Object.entries(entities[name].options.columns).filter(([key]) => key !== 'tenant');
  return Object.fromEntries(columns.map(([key, column]) => [key, column!.nullable ? null : 0]));
}

test('the timer deletes nothing while retention is off or has just been set, even across a restart', async () => {
  const dataFolder = tempFolder(onTestFinished);
  const store = await Store.open(dataFolder);
  onTestFinished(() => store.close());
  const caller = callerFromEnvironment({});
  const { tenant } = caller.identity;
  await store.transact(tenant, async ({ projects, tasks }) => {
    const project = { id: 'p', path: path.join(dataFolder, 'gone'), access: defaultAccess };
    await projects.insert({ ...blankRow('projects'), ...project });
    for (const [number, id] of ['old', 'unrecorded'].entries())
      await tasks.insert({ ...blankRow('tasks'), id, number, projectId: 'p', status: 'completed', updatedAt: longAgo });
  });
  fs.mkdirSync(path.join(dataFolder, 'worktrees', 'unrecorded'), { recursive: true });

  const failures: unknown[] = [];
  const startBroker = () => {
    const services = {
      ...{ store, dataFolder, userFileWrites: (_path: string, work: () => unknown) => work() },
      supervisor: { exec: () => ({ call: (_method, request) => removeLeftovers(request) }), release() {} },
      ...{ audit: { record() {} }, engine: { forget() {} }, log: { failure: (_entry, error) => failures.push(error) } },
    };
    vi.clearAllTimers();
    keepRetention(services, caller);
  };
  async function tasksAfter(ms: number) {
    vi.advanceTimersByTime(ms);
    while (vi.getTimerCount() === 0) await nextTurn();
    return (await store.transact(tenant, ({ tasks }) => tasks.find())).map(({ id }) => id).sort();
  }
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const beginsJob = vi.spyOn(dataJobs, 'set');

  startBroker();
  expect(await tasksAfter(MINUTE_MS)).toEqual(['old', 'unrecorded']);
  await store.transact(tenant, async (tables) => {
    await postponeRetention(tables);
    await updateSettings(tables, { retentionDays: 1 });
  });
  startBroker();
  expect(await tasksAfter(MINUTE_MS)).toEqual(['old', 'unrecorded']);
  expect(beginsJob).not.toHaveBeenCalled();
  expect(await tasksAfter(HOUR_MS)).toEqual(['unrecorded']);
  expect(failures).toEqual([]);
});

test('a file that cannot be deleted is named, and does not keep the others', async () => {
  const dataFolder = tempFolder(onTestFinished);
  const [stuck, other] = ['x'.repeat(300), 'other'].map((name) => path.join(dataFolder, name));
  fs.writeFileSync(other, '');
  const leftovers = { projectId: 'p', projectPath: dataFolder, ids: [], wholeProject: true, files: [stuck, other] };
  expect(await removeLeftovers({ dataFolder, tenant: 'local', env: {}, leftovers })).toEqual([
    expect.stringContaining(`${stuck} could not be deleted`),
  ]);
  expect(fs.existsSync(other)).toBe(false);
});

test('a file that git has been told not to look at is not taken for committed', async () => {
  const names = ['assumed', 'skipped', 'both', 'committed'];
  const project = createProject(onTestFinished, Object.fromEntries(names.map((name) => [`app/${name}`, 'old'])));
  project.git('update-index', '--assume-unchanged', 'app/assumed', 'app/both');
  project.git('update-index', '--skip-worktree', 'app/skipped', 'app/both');
  for (const name of names.slice(0, 3)) project.write(`app/${name}`, 'the only copy');
  expect(await findUncommitted(project.path('app'), project.env, names)).toEqual(['assumed', 'skipped', 'both']);
});
