import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { calls, edits, plans } from '../support/model-server';

const fix = edits('greet.js', 'Goodbye', 'Hello');

test('the layers of the policy bind a task, and a broken one stops work until it is mended', async () => {
  const coder = [calls('read_file', { path: 'hr/pay.csv' }), calls('run_command', { program: 'git', args: ['log'] })];
  const bench = await startBench({ script: { planner: [plans(['greet.js'])], coder: [...coder, fix] } });
  const { client, model, home, json } = bench;
  const tenantFile = path.join(home, 'tenants', 'default', 'policy.json');
  fs.mkdirSync(path.dirname(tenantFile), { recursive: true });
  fs.writeFileSync(path.join(home, 'policy.json'), '\uFEFF{"denyPaths": ["hr/"]}\r\n');
  await json(['worktrees', 'setup', 'git log -1']);
  const { id: taskId } = await client.runTask({ approvePlan: false });

  fs.writeFileSync(tenantFile, '{\n  "denyShell": "git log"\n}');
  expect((await json(['approve', taskId])).error.message).toBe(
    `The policy in ${fs.realpathSync(tenantFile)} is broken at line 2: denyShell must be array.`,
  );
  fs.writeFileSync(tenantFile, '{"denyShell": ["git log"]}');
  await client.call('tasks.approve', { taskId });
  expect(await client.settled(taskId)).toMatchObject({ verdict: 'passed' });
  expect((await client.events(taskId)).map(({ message }) => message)).toContain(
    'The set-up command was not run. "git log" is forbidden by the policy.',
  );
  expect(model.toolResults('coder')[0]).toContain('hr/pay.csv is forbidden');
  expect(model.toolResults('coder')[1]).toContain('"git log" is forbidden by the policy');

  const env = { FORGEPILOT_ROLE: 'developer', FORGEPILOT_POLICY: '{"roles": {"developer": {"allow": ["read"]}}}' };
  const reader = await connectClient(bench, env);
  await expect(reader.call('tasks.apply', { taskId })).rejects.toThrow('The role developer may not edit files.');
  await expect(reader.call('settings.update', { changes: { maxCostUsd: 99 } })).rejects.toThrow('may not change');
  expect(await json(['whoami'], env)).toMatchObject({ role: 'developer', allow: ['read'], maxCostUsd: 1 });
  expect((await bench.run(['policy'])).stdout).toMatch(/Denied commands\s+git log\s+Denied paths\s+hr\//);
});

test("a limit pauses a task and resuming allows as much again, but not past the policy's money", async () => {
  const create = (name) => calls('create_file', { path: name, content: 'x\n' }).calls![0];
  const coder = [{ calls: [create('a.txt'), create('b.txt')] }, fix];
  const bench = await startBench({ script: { planner: [plans(['*'])], coder } });
  const { client, model, run } = bench;
  // Each scripted reply takes 100 tokens in and 10 out, and so costs 60 cents.
  await run(['models', 'add', 'test-model', '--url', model.url, '--prices', '5000/10000', '--no-test']);
  await client.call('settings.update', { changes: { maxFilesCreated: 1, maxToolCalls: 3 } });
  const developer = await connectClient(bench, { FORGEPILOT_ROLE: 'developer' });
  const thrifty = await connectClient(bench, { FORGEPILOT_POLICY: '{"tenantDailyBudgetUsd": 1.1}' });
  const { id: taskId, waitingFor, usage } = await developer.runTask();
  const resumed = async (by) => (await by.call('tasks.resume', { taskId }), (await by.settled(taskId)).waitingFor);

  expect([waitingFor, usage.costUsd]).toEqual([{ kind: 'limit', limit: 'roleCost', value: 1 }, 1.2]);
  expect(await resumed(developer)).toMatchObject({ limit: 'roleCost' });
  expect(await resumed(thrifty)).toMatchObject({ limit: 'dailyBudget', value: 1.1 });
  expect(model.requests).toHaveLength(2);
  expect(await resumed(client)).toMatchObject({ limit: 'filesCreated', value: 1 });
  expect((await run(['show', taskId])).stdout).toContain('forgepilot config set maxFilesCreated');
  expect(await resumed(client)).toMatchObject({ limit: 'toolCalls', value: 3 });
  expect(await resumed(client)).toEqual({ kind: 'patch' });
});
