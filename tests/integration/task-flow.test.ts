import fs from 'node:fs';
import path from 'node:path';
import { api } from '@shared/api';
import { expect, onTestFinished, test } from 'vitest';
import { findProblems } from '../../main/validation';
import { startBench } from '../support/client';
import { calls, edits, fails, plans, says } from '../support/model-server';
import { greeter } from '../support/project';
import { createWorkbench } from '../support/workbench';

const fix = edits('greet.js', 'Goodbye', 'Hello');
const plan = plans(['greet.js']);

test.each(['openai', 'ollama'])('a whole task on the command line, over %s', async (provider) => {
  const ask = calls('ask_user', { questions: [{ text: 'Which word?' }, { text: 'Which file?' }] });
  const script = { planner: [ask, plans(['check.js']), plan], coder: [fix, says('Said hello.')] };
  const { json, project, model, env } = await createWorkbench(onTestFinished, { script });
  if (provider === 'ollama') Object.assign(env, { FORGEPILOT_PROVIDER: provider, FORGEPILOT_BASE_URL: model.origin });

  const { id, ...asked } = await json(['run', 'Be polite']);
  expect(asked).toMatchObject({ exit: 3, status: 'clarifying', waitingFor: { kind: 'answers' }, worktree: null });
  expect(await json(['answer', id, 'Hello', 'greet.js'])).toMatchObject({ exit: 3, plan: { version: 1 } });
  const replanned = await json(['reject', id, '--message', 'Keep the test']);
  expect(replanned.plan).toMatchObject({ version: 2, grant: { files: ['greet.js'] } });

  const built = await json(['approve', id.slice(0, 6)]);
  expect(built).toMatchObject({ exit: 3, status: 'awaitingPatchApproval', verdict: 'passed', summary: 'Said hello.' });
  expect(built.review.summary).toBe('The change is sound.');
  expect(built.branch).toBe(`forgepilot/${id.slice(0, 8)}`);
  expect(model.transcript('coder')).toMatch(
    /Be polite[^]*Which word\?\nAnswer: Hello[^]*Keep the test[^]*Greet politely/,
  );
  expect(model.transcript('reviewer')).toMatch(/npm test: passed[^]*\+exports.greet/);
  expect(project.git('status', '--porcelain')).toBe('');

  expect(await json(['apply', id])).toMatchObject({
    exit: 0,
    status: 'completed',
    applied: ['greet.js'],
    worktree: null,
  });
  expect(project.read('greet.js')).toContain('Hello');
  expect(fs.existsSync(built.worktree)).toBe(false);
  expect(await json(['rollback', id, '--yes'])).toMatchObject({ exit: 0, status: 'rolledBack', actions: ['reapply'] });
  expect(project.git('status', '--porcelain')).toBe('');
  expect(project.git('branch', '--format=%(refname:short)')).toBe('main\n');
});

test('every status has its event, and tasks and events fit their schemas', async () => {
  const coder = [
    edits('greet.js', 'Goodbye', 'Hi'),
    says('Done.'),
    edits('greet.js', 'Hi', 'Hello'),
    says('Now it is right.'),
  ];
  const { client, model } = await startBench({ script: { planner: [plan], coder } });
  const task = await client.runTask({ apply: true });
  const events = await client.events(task.id);

  expect(events.flatMap((event) => (event.type === 'status-changed' ? event.to : [])).join(' ')).toBe(
    'queued analyzing approved executing validating executing validating reviewing completed',
  );
  expect(model.transcript('coder')).toMatch(/\$ npm test\nExit code 1\.[^]*Hi, Ada/);
  expect(task.sequence).toBe(events.length);
  expect(findProblems(api['events.list'].result, events)).toBeNull();
  expect(findProblems(api['tasks.get'].result, task)).toBeNull();
  expect(client.deltas.map(({ text }) => text).join('')).toBe('Done.Now it is right.');
});

test.each([
  ['run out', 1, [edits('greet.js', 'Hi', 'Hey')]],
  ['change nothing', 3, []],
])('a change is not applied by itself when its repairs %s', async (_name, maxRepairs, repair) => {
  const coder = [edits('greet.js', 'Goodbye', 'Hi'), says('Done.'), ...repair];
  // The second run is the baseline.
  const reviewer = [calls('get_command_output', { id: '3' })];
  const { client, model, project } = await startBench({ script: { planner: [plan], coder, reviewer } });
  await client.call('settings.update', { changes: { maxRepairs } });
  const task = await client.runTask({ apply: true });
  expect(task).toMatchObject({ status: 'awaitingPatchApproval', verdict: 'failed' });
  expect(model.requests.filter(({ role }) => role === 'coder')).toHaveLength(3 + repair.length);
  expect(model.transcript('reviewer')).toMatch(/npm test: FAILED \(output id "3"\)[^]*AssertionError/);
  expect(await client.events(task.id)).toContainEqual(expect.objectContaining({ notice: 'repairsExhausted' }));
  expect(project.read('greet.js')).toBe(greeter['greet.js']);
});

test('a check whose program is missing fails without costing repairs', async () => {
  const { client } = await startBench({ script: { planner: [plan], coder: [fix] } });
  const task = await client.runTask({ apply: true, checks: ['no-such-program --all'] });
  expect(task).toMatchObject({
    status: 'awaitingPatchApproval',
    checks: [{ command: 'no-such-program --all', passed: false }],
  });
  expect((await client.events(task.id)).map(({ type }) => type)).not.toContain('repair-started');
});

test('with trust for edits alone nothing runs, and the change is not taken for checked', async () => {
  const coder = [fix, calls('run_check', { kind: 'test' })];
  const { client, model } = await startBench({ trust: 'write', script: { planner: [plan], coder } });
  const task = await client.runTask({ apply: true });
  expect(task).toMatchObject({ status: 'awaitingPatchApproval', verdict: 'notRun', checks: [] });
  expect(model.toolResults('coder')[1]).toContain('PROJECT_NOT_TRUSTED');
});

test('a conflict leaves a task that was to apply by itself waiting, with the cause', async () => {
  const userEdits = () => (bench.project.write('greet.js', '// mine\n'), says('Done.'));
  const bench = await startBench({ script: { planner: [plan], coder: [fix, userEdits] } });
  const task = await bench.client.runTask({ apply: true });
  expect(task).toMatchObject({ status: 'awaitingPatchApproval', error: { code: 'PATCH_CONFLICT' }, applied: null });
  expect(task.actions).toEqual(expect.arrayContaining(['apply', 'send']));
  expect(bench.project.read('greet.js')).toBe('// mine\n');
});

test('an edit made by hand in the worktree is shown before it is applied, and makes the checks stale', async () => {
  const { client, project } = await startBench({ script: { planner: [plan], coder: [fix] } });
  const { id: taskId, worktree, sequence } = await client.runTask();
  fs.writeFileSync(path.join(worktree!, 'notes.md'), 'By hand\n');
  await expect(client.call('tasks.apply', { taskId })).rejects.toMatchObject({ code: 'PATCH_VALIDATION_FAILED' });
  expect(await client.call('tasks.get', { taskId })).toMatchObject({
    verdict: 'notRun',
    checks: [{ stale: true }],
    review: null,
  });
  await expect(client.call('tasks.apply', { taskId, seen: sequence })).rejects.toMatchObject({
    code: 'INVALID_TASK_STATE',
  });
  await client.call('tasks.apply', { taskId });
  expect(project.read('notes.md')).toBe('By hand\n');
});

test('a discarded task leaves no worktree, and its diff can still be had', async () => {
  const { client, json } = await startBench({ script: { planner: [plan], coder: [fix] } });
  const { id, worktree } = await client.runTask();
  expect(await client.call('tasks.rollback', { taskId: id })).toMatchObject({ status: 'rolledBack', worktree: null });
  expect(fs.existsSync(worktree!)).toBe(false);
  expect((await json(['diff', id])).patch).toContain("+exports.greet = (name) => 'Hello, '");
});

test('a read-only project can be asked about, reviewed and planned for, but its plan waits for trust', async () => {
  const finding = { severity: 'high', path: 'greet.js', line: 1, message: 'It greets nobody.' };
  const { client, model, project } = await startBench({
    trust: null,
    files: { ...greeter, 'AGENTS.md': 'Prefer short words.\n' },
    script: {
      analyst: [fix, says('It says goodbye.'), says('In greet.js.')],
      reviewer: [calls('submit_review', { summary: 'One fault.', findings: [finding] })],
      planner: [plan],
    },
  });
  const answered = await client.runTask({ mode: 'analyze' });
  expect(answered).toMatchObject({ status: 'completed', summary: 'It says goodbye.', actions: ['send'] });
  expect(model.toolResults('analyst')[0]).toContain('TOOL_NOT_ALLOWED');
  expect(model.transcript('analyst')).toContain('Prefer short words.');
  await client.call('tasks.send', { taskId: answered.id, text: 'Where?' });
  expect((await client.settled(answered.id)).summary).toBe('In greet.js.');

  project.write('greet.js', 'exports.greet = null;\n');
  expect(await client.runTask({ mode: 'review' })).toMatchObject({
    status: 'completed',
    review: { findings: [finding] },
    actions: [],
  });
  expect(model.transcript('reviewer')).toContain('+exports.greet = null;');

  const planned = await client.runTask({ mode: 'plan' });
  expect(planned.status).toBe('awaitingPlanApproval');
  await expect(client.call('tasks.approve', { taskId: planned.id })).rejects.toMatchObject({
    code: 'PROJECT_NOT_TRUSTED',
  });
  await expect(client.create()).rejects.toMatchObject({ code: 'PROJECT_NOT_TRUSTED' });
  expect(project.git('status', '--porcelain')).toBe(' M greet.js\n');
});

test.each([
  ['never submits', Array(3).fill(says('Fine.'))],
  ['has no room for the diff', Array(3).fill(fails(400, 'The input exceeds the context window.'))],
])('a reviewer that %s does not hold up the change', async (_name, reviewer) => {
  const { client } = await startBench({ script: { planner: [plan], coder: [fix], reviewer } });
  const task = await client.runTask();
  expect(task).toMatchObject({ status: 'awaitingPatchApproval', review: null });
  expect(await client.events(task.id)).toContainEqual(expect.objectContaining({ notice: 'reviewMissing' }));
});
