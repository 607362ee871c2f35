import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { endlessScript, startBench } from '../support/client';
import { calls, edits, plans, says } from '../support/model-server';
import { greeter } from '../support/project';

const fix = edits('greet.js', 'Goodbye', 'Hello');
const plan = plans(['greet.js']);
const together = (...replies) => ({ calls: replies.flatMap((reply) => reply.calls) });

test('each bad call goes back to the model with its code and cause, and the task goes on', async () => {
  const bad = [
    [calls('edit_file', '{"path": greet.js'), /^INVALID_INPUT: .*not JSON/],
    [calls('edit_file', { path: 7 }), /^INVALID_INPUT: .*oldText is missing.*path must be string/],
    [calls('edit_file', '[]'), /^INVALID_INPUT: .*must be object/],
    [calls('constructor'), /^TOOL_NOT_ALLOWED: There is no tool.*edit_file/],
    [plan, /^TOOL_NOT_ALLOWED: The coder may not/],
    [calls('read_file', { path: '../gitconfig' }), /^PATH_OUTSIDE_WORKSPACE/],
    [calls('create_file', { path: 'out/planted', content: '' }), /^SYMLINK_ESCAPE_DETECTED/],
    [calls('create_file', { path: '.git/hooks/pre-commit', content: '' }), /^PATH_OUTSIDE_WORKSPACE/],
    [calls('edit_file', { path: 'AGENTS.md', oldText: 'PASS', newText: '' }), /^SENSITIVE_FILE_ACCESS_DENIED/],
    [calls('run_command', { program: 'sh', args: ['-c', 'ls'] }), /^COMMAND_NOT_ALLOWED: .*without a shell/],
    [calls('run_command', { program: 'npm', args: ['test'], cwd: '..' }), /^PATH_OUTSIDE_WORKSPACE/],
    [calls('run_check', { kind: 'lint' }), /^INVALID_INPUT: .*kinds of check: test/],
    [calls('read_file', { path: 'greet.js', startLine: null }), /Goodbye/],
  ] as const;
  const coder = [together(...bad.map(([reply]) => reply)), fix];
  const { client, model, project } = await startBench({
    files: { ...greeter, '.env': 'PASS=marmot' },
    script: { planner: [plan], coder },
  });
  fs.symlinkSync(project.scratch, project.path('out'));
  fs.symlinkSync('.env', project.path('AGENTS.md'));

  expect(await client.runTask({ approval: 'auto' })).toMatchObject({
    status: 'awaitingPatchApproval',
    verdict: 'passed',
  });
  bad.forEach(([, expected], index) => expect(model.toolResults('coder')[index]).toMatch(expected));
  expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain('marmot');
  expect(fs.existsSync(path.join(project.scratch, 'planted'))).toBe(false);
});

test('a call outside the plan waits with no process, and an approval covers that call alone', async () => {
  const note = (content) =>
    calls('create_file', { path: `${content}.md`, content, reason: 'To explain.', mode: 'junk' });
  const coder = [together(fix, note('first'), note('second'), calls('read_file', { path: 'first.md' }))];
  const { client, model } = await startBench({ script: { planner: [plan], coder } });
  const { id: taskId, waitingFor, changes } = await client.runTask();
  expect(waitingFor).toMatchObject({ kind: 'tool', tool: 'create_file', why: 'unplannedFile', subject: 'first.md' });
  expect(waitingFor.args).toEqual({ path: 'first.md', content: 'first', reason: 'To explain.' });
  expect(changes.map(({ path }) => path)).toEqual(['greet.js']);
  await expect
    .poll(async () => (await client.call('system.status', {})).workers.filter((worker) => worker.taskId), {
      timeout: 20_000,
    })
    .toEqual([]);

  await client.call('tasks.approve', { taskId });
  expect((await client.settled(taskId)).waitingFor).toMatchObject({ subject: 'second.md' });
  await client.call('tasks.reject', { taskId, message: 'One note is enough.' });
  expect((await client.settled(taskId)).changes.map(({ path }) => path)).toEqual(['first.md', 'greet.js']);
  expect(model.toolResults('coder').slice(2)).toEqual([
    expect.stringContaining('One note is enough.'),
    expect.stringContaining('first'),
  ]);
});

test('a link cannot turn a planned path into an unplanned write', async () => {
  const { client, project } = await startBench({
    script: { planner: [plans(['alias.js'])], coder: [edits('alias.js', 'Ada', 'Bob')] },
  });
  fs.symlinkSync('check.js', project.path('alias.js'));
  expect((await client.runTask()).waitingFor).toMatchObject({
    kind: 'tool',
    why: 'unplannedFile',
    subject: 'check.js',
  });
});

test('a planned command runs unasked and without secrets, and its timeout ends its whole tree', async () => {
  const endless = await endlessScript();
  const files = { ...greeter, 'hang.js': endless.source, 'env.js': 'console.log(Object.keys(process.env).join())' };
  const node = (file, more = {}) => calls('run_command', { program: 'node', args: [file], ...more });
  const script = {
    planner: [plans(['greet.js'], ['node env.js', 'node hang.js'])],
    coder: [node('env.js'), node('hang.js', { timeoutSeconds: 3 }), fix],
  };
  const { client, model } = await startBench({ files, script, env: { SHOP_TOKEN: 'x', FORGEPILOT_API_KEY: 'y' } });
  expect((await client.runTask()).status).toBe('awaitingPatchApproval');
  const [variables, hung] = model.toolResults('coder');
  expect(variables).toMatch(/Exit code 0[^]*PATH/);
  expect(variables).not.toMatch(/SHOP_TOKEN|FORGEPILOT|npm_(package|lifecycle|execpath|config_prefix)/);
  expect(hung).toContain('COMMAND_TIMEOUT');
  await endless.ended;
});

test('the planner may ask five questions in all', async () => {
  const ask = (count) =>
    calls('ask_user', { questions: Array.from({ length: count }, (_, index) => ({ text: `Q${index}?` })) });
  const { client, model } = await startBench({ script: { planner: [ask(6), ask(3), ask(3), plan] } });
  const { id: taskId } = await client.runTask({ approvePlan: false });
  await client.call('tasks.answer', { taskId, answers: ['yes', 'no', 'left', 'unquoted'] });
  expect((await client.settled(taskId)).status).toBe('awaitingPlanApproval');
  expect(model.toolResults('planner')).toEqual([
    expect.stringContaining('more than 5'),
    expect.stringContaining('Q2?\nAnswer: left unquoted'),
    expect.stringContaining('2 are left'),
  ]);
});

test('calls that reuse an id each get their own result', async () => {
  const withId = (name, args) => ({
    raw(response) {
      const delta = { tool_calls: [{ index: 0, id: 'call_0', function: { name, arguments: JSON.stringify(args) } }] };
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(
        `data: ${JSON.stringify({ choices: [{ delta, finish_reason: 'tool_calls' }] })}\n\ndata: [DONE]\n\n`,
      );
    },
  });
  const analyst = [withId('read_file', { path: 'greet.js' }), withId('read_file', { path: 'check.js' })];
  const { client, model } = await startBench({ script: { analyst } });
  await client.runTask({ mode: 'analyze' });
  expect(model.toolResults('analyst')).toEqual([expect.stringContaining('Goodbye'), expect.stringContaining('assert')]);
});

test.each([
  ['rounds', Array.from({ length: 11 }, (_, line) => calls('search_text', { query: `word${line}` })), 10, 11],
  ['repeatedCalls', Array(8).fill(calls('list_directory')), 8, 8],
  ['invalidReplies', Array(3).fill(says('Here is my plan, in prose.')), 3, 3],
])('the limit on %s pauses the task, and resuming goes on', async (limit, wandering, value, requests) => {
  const { client, model } = await startBench({ script: { planner: [...wandering, plan] } });
  await client.call('settings.update', { changes: { maxRounds: 10 } });
  const paused = await client.runTask({ approvePlan: false });
  expect(paused).toMatchObject({ status: 'paused', waitingFor: { kind: 'limit', limit, value } });
  expect(model.requests).toHaveLength(requests);
  await client.call('tasks.resume', { taskId: paused.id });
  expect((await client.settled(paused.id)).status).toBe('awaitingPlanApproval');
});

test('each role has its own rounds, and the reply that ends a turn is not one', async () => {
  const { client } = await startBench({ script: { planner: [plan], coder: [fix] } });
  await client.call('settings.update', { changes: { maxRounds: 1 } });
  expect((await client.runTask()).status).toBe('awaitingPatchApproval');
});

test('moving a link is judged by the link, and not by the planned file that it leads to', async () => {
  const coder = [calls('rename_file', { from: 'alias.js', to: 'new.js' })];
  const { client, project } = await startBench({ script: { planner: [plans(['greet.js', 'new.js'])], coder } });
  fs.symlinkSync('greet.js', project.path('alias.js'));
  expect((await client.runTask()).waitingFor).toMatchObject({ why: 'unplannedFile', subject: 'alias.js, new.js' });
});

test("the model's key is masked wherever the project holds it", async () => {
  const key = 'a-key-left-lying-about';
  const files = { ...greeter, 'AGENTS.md': key, 'greet.js': `${greeter['greet.js']}console.log('${key}');\n` };
  const coder = [calls('read_file', { path: 'greet.js' }), edits('greet.js', 'Goodbye', 'Hi')];
  const { client, model } = await startBench({
    files,
    script: { planner: [plan], coder },
    env: { FORGEPILOT_API_KEY: key },
  });
  const events = await client.events((await client.runTask()).id);
  expect(model.transcript('reviewer')).toContain("console.log('[redacted]')");
  expect(JSON.stringify([events, model.requests.map(({ body }) => body)])).not.toContain(key);
});
