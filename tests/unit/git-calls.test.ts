import { chmodSync } from 'node:fs';
import { queryObjects } from 'node:v8';
import { Git } from '@shared/node/git';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { createProject } from '../support/project';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout'] }));
afterEach(() => void vi.useRealTimers());

test('a call of git is forgotten, however long the process lasts', async () => {
  const { root, env } = createProject(onTestFinished);
  async function promisesAfter(calls: number) {
    for (let call = 0; call < calls; call++) await Git.in(root, env).text(['version']);
    await vi.runAllTimersAsync();
    return queryObjects(Promise, { format: 'count' });
  }
  const before = await promisesAfter(1);
  expect((await promisesAfter(40)) - before).toBeLessThan(20);
});

test.skipIf(process.platform === 'win32')(
  'output that goes on after git has exited is not taken for whole',
  async () => {
    // Its child holds the output open until the project is removed.
    const git = '#!/bin/sh\necho part\n(while test -e git; do /bin/sleep 0.1; done) &\n';
    const project = createProject(onTestFinished, { git }, { git: false });
    chmodSync(project.path('git'), 0o755);
    const call = Git.in(project.root, { PATH: project.root }).text(['status']);
    const refused = expect(call).rejects.toThrow('git status failed: its output did not end.');
    while (vi.getTimerCount() === 0) await new Promise(setImmediate);
    await vi.runAllTimersAsync();
    await refused;
  },
);
