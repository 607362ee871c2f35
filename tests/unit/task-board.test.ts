import type { Task } from '@shared/domain/task';
import {
  checkTally,
  currentStep,
  elapsedMs,
  filterTasks,
  formatElapsed,
  sortTasks,
  type TaskFilter,
} from '@shared/domain/task-board';
import { expect, test } from 'vitest';

const start = '2026-01-01T10:00:00.000Z';
const task = (id: string, fields: object) =>
  ({
    id,
    projectId: 'shop',
    projectPath: '/home/ada/shop',
    title: '',
    goal: '',
    mode: 'execute',
    status: 'completed',
    actions: [],
    waitingFor: null,
    changes: [],
    usage: { costUsd: 0 },
    createdAt: start,
    updatedAt: start,
    ...fields,
  }) as unknown as Task;

const tasks = [
  task('aaaa1', { title: 'Café menu', status: 'executing', usage: { costUsd: 2 } }),
  task('bbbb2', { title: '修复登录页面', status: 'awaitingPlanApproval', waitingFor: { kind: 'plan' } }),
  task('cccc3', { goal: 'Round (a+b) up', status: 'failed', actions: ['resume'], mode: 'fix' }),
  task('dddd4', { changes: [{ path: 'src/priceList.ts', additions: 3, deletions: 1 }], projectId: 'blog' }),
  task('eeee5', { checksOnly: true, verdict: 'failed', projectPath: 'C:\\code\\Blog' }),
  task('ffff6', { status: 'paused', actions: ['resume'], usage: { costUsd: 5 } }),
];
const ids = (found: Task[]) => found.map(({ id }) => id.at(-1)).join('');

test.each<[TaskFilter, string]>([
  [{ text: '  ' }, '123456'],
  [{ text: 'MENU cafe' }, '1'],
  [{ text: 'ｃａｆé' }, '1'],
  [{ text: '登录' }, '2'],
  [{ text: '(a+b)' }, '3'],
  [{ text: 'list.ts' }, '4'],
  [{ text: 'blog' }, '5'],
  [{ text: 'ffff' }, '6'],
  [{ text: 'fff' }, ''],
  [{ text: 'ada' }, ''],
  [{ text: 'menu round' }, ''],
  [{ standing: 'waiting' }, '23'],
  [{ standing: 'running' }, '1'],
  [{ standing: 'failed' }, '35'],
  [{ standing: 'paused' }, '6'],
  [{ standing: 'done' }, '4'],
  [{ standing: 'failed', mode: 'fix' }, '3'],
  [{ projectId: 'blog' }, '4'],
])('%j finds "%s"', (filter, found) => {
  expect(ids(filterTasks(tasks, filter))).toBe(found);
});

test('the largest come first, and equals keep their order', () => {
  expect(ids(sortTasks(tasks, 'cost'))).toBe('612345');
  expect(ids(sortTasks(tasks, 'size'))).toBe('412356');
});

test('the clock runs only while the task does', () => {
  const [updatedAt, now] = ['2026-01-01T10:00:42.900Z', Date.parse('2026-01-01T13:00:09Z')];
  const shown = (status: string) => formatElapsed(elapsedMs(task('a', { status, updatedAt }), now));
  expect(['executing', 'awaitingPatchApproval'].map(shown)).toEqual(['3:00:09', '0:42']);
});

test('the step is the running one, and a stale check does not count', () => {
  const at = (...states: string[]) =>
    currentStep(task('a', { steps: states.map((state, index) => ({ step: index + 1, title: '', state })) }))?.step;
  expect([at(), at('pending'), at('running', 'done'), at('done', 'done', 'pending')]).toEqual([
    undefined,
    undefined,
    1,
    2,
  ]);
  const checks = [{ passed: true }, { passed: true, stale: true }, { passed: false }];
  expect(checkTally(task('a', { checks, checkCommands: ['a', 'b', 'c'] }))).toEqual({ passed: 1, of: 3 });
});
