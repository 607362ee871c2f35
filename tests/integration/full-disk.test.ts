// A limit on the size of a process's files fails its writes as a full disk does, and needs no root.
import { execFileSync } from 'node:child_process';
import { beforeEach, describe, expect, test } from 'vitest';
import { startBench } from '../support/client';
import { edits, plans, stall } from '../support/model-server';
import { needPrograms } from '../support/needs';
import { greeter } from '../support/project';

const fix = edits('greet.js', 'Goodbye', 'Hello');
const limitFiles = (pid: number, bytes: number | 'unlimited') =>
  execFileSync('prlimit', ['--pid', String(pid), `--fsize=${bytes}:`]);

describe('with no room', () => {
  beforeEach(() => needPrograms('prlimit'));

  test('a task stops with the cause, keeps its work, and is resumed once the database can write', async () => {
    const stalled = stall();
    const { client } = await startBench({ script: { planner: [plans(['greet.js'])], coder: [fix, stalled.step] } });
    const taskId = await client.create();
    const request = await stalled.reached;
    limitFiles(client.brokerPid, 0);
    for (const theme of ['dark', 'light']) {
      await expect(client.call('settings.update', { changes: { theme } })).rejects.toMatchObject({
        code: 'DATABASE_ERROR',
        detail: expect.stringContaining('Make room'),
        recoverable: true,
      });
    }
    await request.closed;

    limitFiles(client.brokerPid, 'unlimited');
    expect(await client.settled(taskId)).toMatchObject({
      status: 'interrupted',
      error: { message: expect.stringContaining('is full'), recoverable: true },
      changes: [{ path: 'greet.js' }],
    });
    expect(await client.call('recovery.overview', {})).toMatchObject({ restoration: null });
    await client.call('tasks.resume', { taskId });
    expect(await client.settled(taskId)).toMatchObject({ status: 'awaitingPatchApproval', verdict: 'passed' });
  });

  test('an apply writes nothing, and goes through once there is room', async () => {
    const large = `first\n${'filler\n'.repeat(20_000)}`;
    const { client, project } = await startBench({
      files: { ...greeter, 'large.txt': large },
      script: { planner: [plans(['*'])], coder: [fix, edits('large.txt', 'first', 'changed')] },
    });
    const { id: taskId } = await client.runTask();
    await client.call('tasks.diff', { taskId });
    const worker = await client.workerPid('exec', null);
    limitFiles(worker, 100_000);
    await expect(client.call('tasks.apply', { taskId })).rejects.toMatchObject({ recoverable: true });
    expect(project.git('status', '--porcelain')).toBe('');

    limitFiles(worker, 'unlimited');
    expect(await client.call('tasks.apply', { taskId })).toMatchObject({ applied: ['greet.js', 'large.txt'] });
  });
});
