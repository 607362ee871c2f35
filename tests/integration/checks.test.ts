import type { Task } from '@shared/domain/task';
import { expect, test } from 'vitest';
import { startBench } from '../support/client';
import { calls, edits, plans, says } from '../support/model-server';
import { needSandbox } from '../support/needs';
import { calculator, testOf } from '../support/calculator';

type Bench = Awaited<ReturnType<typeof startBench>>;

async function runsOf({ client }: Bench, { id }: Task) {
  const events = await client.events(id);
  return events.flatMap((event) =>
    event.type === 'command-started' ? `${event.purpose ?? 'check'}: ${event.command}` : [],
  );
}

const heardBy = ({ model }: Bench, role: string) =>
  model.requests
    .findLast((request) => request.role === role)!
    .body.messages.map(({ content }) => content)
    .join('\n');

const checks = ['node --test'];

test('new failures are told from old ones, which cost no repair and still hold --apply', async () => {
  const coder = [
    edits('math.js', 'a + b', 'a * b'),
    says('Done.'),
    calls('get_diagnostics'),
    edits('math.js', 'a * b', 'b + a'),
  ];
  const takesOn = [
    ['n / 3', '(n / 3)'],
    ['(n / 3)', 'n / (3)'],
    ['n / (3)', 'n / 2'],
  ].flatMap(([before, after]) => [edits('math.js', before!, after!), says('Done.')]);
  const script = {
    planner: [plans(['math.js']), plans(['math.js']), plans(['math.js'])],
    coder: [...coder, says('Fixed.'), edits('math.js', 'a + b', 'b + a'), says('Done.'), says('Not mine.'), ...takesOn],
  };
  const bench = await startBench({ files: calculator, script });
  const { client, project } = bench;

  const task = await client.runTask({ checks, apply: true });
  expect(heardBy(bench, 'coder')).toMatch(
    /\[new\] math\.test\.js:\d+:\d+ error in "adds"[^]*\[there before\] .* in "halves"/,
  );
  expect(heardBy(bench, 'coder')).toMatch(/last run of each check[^]*1 new, 1 there before/);
  expect(await runsOf(bench, task)).toEqual(['check: node --test', 'baseline: node --test', 'check: node --test']);
  expect(task).toMatchObject({ status: 'awaitingPatchApproval', changes: [{ path: 'math.js' }] });
  expect(task.checks).toMatchObject([{ passed: false, tests: { passed: 1, failed: 1 }, origins: { new: 0, old: 1 } }]);
  expect(project.git('status', '--porcelain')).toBe('');
  expect(project.git('worktree', 'list').trim().split('\n')).toHaveLength(2);

  // The baseline is known by now, and the model is asked once about what it did not cause.
  const second = await client.runTask({ checks });
  expect(await runsOf(bench, second)).toEqual(['check: node --test', 'check: node --test']);
  const events = await client.events(second.id);
  expect(events.filter(({ type }) => type === 'repair-started')).toEqual([]);
  expect(
    events.flatMap((event) => (event.type === 'notice' && event.notice === 'oldFailures' ? event.message : [])),
  ).toEqual([expect.stringContaining('asked once'), expect.stringContaining('No repair')]);

  await client.call('checks.rerunFailed', { taskId: second.id });
  const rerun = await client.settled(second.id);
  expect(rerun.checks).toMatchObject([
    { command: 'node --test', stale: false, part: expect.stringContaining('halves'), origins: { old: 1 } },
  ]);

  // A model that answers with an edit has taken the old failure on, so its second miss is repaired too.
  const third = await client.runTask({ checks });
  expect(third.verdict).toBe('passed');
  expect((await client.events(third.id)).filter(({ type }) => type === 'repair-started')).toHaveLength(1);
});

test("another task's run that the sandbox blocked is no baseline", async () => {
  await needSandbox();
  const files = { ...calculator, 'fetch.js': "console.error('getaddrinfo ENOTFOUND');\nprocess.exit(1);\n" };
  const script = { planner: [plans(['math.js'])], coder: [edits('math.js', 'a + b', 'b + a')] };
  const bench = await startBench({ files, script });
  await bench.json(['checks', 'run', '--check', 'node fetch.js']);
  const task = await bench.client.runTask({ checks: ['node fetch.js'] });
  expect(await runsOf(bench, task)).toEqual(['check', 'baseline', 'check'].map((run) => `${run}: node fetch.js`));
});

test('the checks run alone with no model, and only what failed runs again', async () => {
  const bench = await startBench({
    files: calculator,
    env: { FORGEPILOT_PROVIDER: undefined, FORGEPILOT_BASE_URL: undefined, FORGEPILOT_MODEL: undefined },
  });
  const { client, project, json, run } = bench;
  const first = await json(['checks', 'run', '--check', 'node --version', '--check', 'node --test']);
  expect(first).toMatchObject({
    exit: 1,
    checksOnly: true,
    verdict: 'failed',
    error: { code: 'PATCH_VALIDATION_FAILED' },
  });
  expect((await run(['checks', 'show'])).stdout).toMatch(/math\.test\.js:\d+:\d+ error in "halves"/);

  project.write('math.js', project.read('math.js').replace('/ 3', '/ 2'));
  const second = await client.settled((await client.call('checks.rerunFailed', { taskId: first.id })).id);
  expect(await runsOf(bench, second)).toEqual([
    expect.stringMatching(/^failedTests: .*halves.* math.test.js$/),
    'check: node --test',
  ]);
  expect(second).toMatchObject({
    status: 'completed',
    verdict: 'passed',
    error: null,
    checks: [{ tests: { passed: 2 } }],
  });
  await expect(client.call('checks.rerunFailed', { taskId: second.id })).rejects.toMatchObject({
    code: 'INVALID_TASK_STATE',
  });

  await client.call('projects.trust', { projectId: second.projectId, level: 'write' });
  await expect(client.call('checks.run', { projectId: second.projectId })).rejects.toMatchObject({
    code: 'PROJECT_NOT_TRUSTED',
  });
});

test('in a monorepo the affected package runs first, and only the whole check passes', async () => {
  const files: Record<string, string> = {
    'package.json': JSON.stringify({ scripts: { test: 'npm test --workspaces' }, workspaces: ['libs/*'] }),
  };
  for (const name of ['a', 'b']) {
    files[`libs/${name}/package.json`] = JSON.stringify({ name, version: '1.0.0', scripts: { test: 'node --test' } });
    files[`libs/${name}/math.js`] = calculator['math.js'];
    files[`libs/${name}/math.test.js`] = testOf({ adds: 'add(1, 2), 3' });
  }
  const file = 'libs/b/math.js';
  const coder = [edits(file, 'a + b', 'a * b'), says('Done.'), edits(file, 'a * b', 'b + a')];
  const bench = await startBench({ files, script: { planner: [plans([file])], coder } });
  const task = await bench.client.runTask();
  const part = expect.stringMatching(/^affected: npm run test .*libs\/b/);
  expect(await runsOf(bench, task)).toEqual([part, 'baseline: npm test', part, 'check: npm test']);
  expect(heardBy(bench, 'coder')).toContain('[new] libs/b/math.test.js:');
  expect(task.checks).toMatchObject([{ command: 'npm test', passed: true, part: null, tests: { passed: 2 } }]);
});

test('a fix starts from the failing checks, and its new tests are tried without the change', async () => {
  const content = testOf({ 'halves zero': 'half(0), 0', 'halves ten': 'half(10), 5' });
  const coder = [edits('math.js', '/ 3', '/ 2'), calls('create_file', { path: 'half.test.js', content })];
  const bench = await startBench({ files: calculator, script: { planner: [plans(['*.js'])], coder } });
  const { id: taskId } = await bench.json(['run', '--mode', 'fix', '--check', ...checks, '--approve-plan']);
  const task = await bench.client.call('tasks.get', { taskId });
  expect(task.goal).toBe('Fix what makes the checks fail');
  expect(heardBy(bench, 'planner')).toMatch(/These fail[^]*math\.test\.js:\d+:\d+ error in "halves"/);
  expect(heardBy(bench, 'planner')).toMatch(/a failing check names\n<data-\w+>\nmath\.test\.js:[^]*halves/);
  expect(await runsOf(bench, task)).toEqual([
    'baseline: node --test',
    'check: node --test',
    'withoutChange: node --test',
  ]);
  expect(task).toMatchObject({ verdict: 'passed', newTests: { onlyTests: false } });
  expect(task.newTests!.tests.map(({ name, withoutChange }) => [name, withoutChange])).toEqual([
    ['halves zero', 'passes'],
    ['halves ten', 'fails'],
  ]);
  expect(heardBy(bench, 'reviewer')).toContain('"halves zero" does not fail without the change');
});

test("a task about tests is shown the project's own, and says that it changed only tests", async () => {
  const files = { ...calculator, 'math.test.js': testOf({ adds: 'add(1, 2), 3' }) };
  const coder = [calls('create_file', { path: 'zero.test.js', content: testOf({ 'adds zero': 'add(1, 0), 1' }) })];
  const bench = await startBench({ files, script: { planner: [plans(['*.js'])], coder } });
  const task = await bench.client.runTask({ checks, mode: 'test' });
  expect(heardBy(bench, 'coder')).toMatch(/tests with node:test[^]*math\.test\.js begins:[^]*add\(1, 2\)/);
  expect(await runsOf(bench, task)).toEqual(['check: node --test']);
  expect(task.newTests).toEqual({
    onlyTests: true,
    tests: [{ path: 'zero.test.js', name: 'adds zero', withoutChange: 'passes' }],
  });
});

test('a quality gate runs its own checks, and holds a change until a person overrides it', async () => {
  const finding = { severity: 'high', category: 'security', path: 'math.js', line: 1, message: 'Unchecked input.' };
  const findings = [{ ...finding, category: 'performance', message: 'Slow.' }, finding];
  const script = {
    planner: [plans(['*'])],
    // A report that the model wrote is no evidence.
    coder: [edits('math.js', '/ 3', '/ 2'), calls('create_file', { path: 'lcov.info', content: 'LF:1\nLH:1\n' })],
    reviewer: [calls('submit_review', { summary: 'Risky.', findings })],
  };
  const files = {
    ...calculator,
    'cover.js':
      "require('fs').mkdirSync('coverage'); require('fs').writeFileSync('coverage/lcov.info', 'LF:4\\nLH:3\\n');",
  };
  const { client, json, project } = await startBench({ files, script });
  const gate = await json(['gate', 'set', '--require', 'node  cover.js', '--coverage', '80', '--severity', 'medium']);
  expect(gate).toEqual({ exit: 0, requiredChecks: ['node cover.js'], minCoverage: 80, maxSeverity: 'medium' });

  const task = await client.runTask({ checks: ['node --version'], apply: true });
  const taskId = task.id;
  expect(task).toMatchObject({
    status: 'awaitingPatchApproval',
    verdict: 'passed',
    checks: [{ coverage: null }, { coverage: 75 }],
  });
  expect(task.gate!.conditions).toMatchObject([
    { kind: 'check', passed: true },
    { kind: 'coverage', passed: false, actual: 75 },
    { kind: 'findings', passed: false, findings: [{ index: 1, dismissed: false }] },
  ]);
  await expect(client.call('tasks.apply', { taskId })).rejects.toThrow(/coverage is 75%.*1 open security/);
  await expect(client.call('branches.cherryPick', { taskId })).rejects.toThrow(/quality gate/);

  await client.call('checks.overrideGate', { taskId });
  const lowered = { requiredChecks: gate.requiredChecks, minCoverage: 70, maxSeverity: 'medium' as const };
  await client.call('checks.setGate', { projectId: task.projectId, gate: lowered });
  expect((await client.call('tasks.get', { taskId })).gate).toMatchObject({ passed: false, overridden: false });
  expect((await client.call('checks.dismissFinding', { taskId, index: 1, dismissed: true })).gate!.passed).toBe(true);

  // No check has run on a part of the change.
  await expect(client.call('tasks.apply', { taskId, files: ['math.js'] })).rejects.toThrow(/coverage is unknown/);
  expect(project.git('status', '--porcelain')).toBe('');
  expect(await json(['apply', taskId, '--file', 'math.js', '--override-gate'])).toMatchObject({
    exit: 0,
    applied: ['math.js'],
  });
});
