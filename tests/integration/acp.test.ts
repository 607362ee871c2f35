import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { startBench } from '../support/client';
import { startEditor } from '../support/editor';
import { everything } from '../support/mcp';
import { calls, edits, plans, says, stall } from '../support/model-server';
import { greeter } from '../support/project';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const SECRET = 'correct-horse-battery-staple';
const cleanExit = { exit: 0, stderr: '', versions: ['2.0'] };

test('an editor takes a request to an applied change, goes on from it, and loads it again', async () => {
  const questions = [
    { text: 'Which word?', kind: 'single', options: ['Hi', 'Hello'] },
    { text: 'Where?', kind: 'file' },
  ];
  const bench = await startBench({
    trust: 'read-only',
    files: { ...greeter, '.env': `API_TOKEN=${SECRET}\n` },
    script: {
      planner: [
        { text: 'Let me look first.', calls: [{ name: 'read_file', args: { path: 'check.js', startLine: 1 } }] },
        calls('ask_user', { questions }),
        plans(['greet.js', 'check.js']),
        plans(['greet.js']),
      ],
      coder: [
        edits('greet.js', 'Goodbye', 'Hello'),
        calls('create_file', { path: 'notes.md', content: 'Notes\n' }),
        calls('delete_file', { path: 'check.js' }),
        says('It greets now.'),
        edits('greet.js', 'exports', `// ${SECRET}\nexports`),
        says('Commented.'),
      ],
      analyst: [says('It returns a greeting.')],
    },
  });
  const { project, model, client } = bench;
  const [cwd, uri] = [project.root, (file: string) => pathToFileURL(project.path(file)).href];
  const editor = await startEditor(bench);
  const { agent } = editor;
  expect(editor.introduction.agentCapabilities).toMatchObject({
    loadSession: true,
    sessionCapabilities: { list: {} },
  });
  await expect(agent.request('session/new', { cwd: 'here', mcpServers: [] })).rejects.toThrow('absolute');
  await expect(agent.request('session/load', { cwd, sessionId: '../x', mcpServers: [] })).rejects.toMatchObject({
    code: -32002,
  });
  const { sessionId, modes } = await agent.request('session/new', { cwd, mcpServers: [] });
  expect(modes?.currentModeId).toBe('execute');

  await expect(editor.prompt(sessionId, 'Greet', 'reject')).rejects.toThrow('read-only');
  expect(
    editor
      .take()
      .of('available_commands_update')[0]
      ?.availableCommands.map(({ name }) => name),
  ).toContain('review');
  const secret = { type: 'resource', resource: { uri: uri('.env'), text: SECRET } } as const;
  await expect(editor.prompt(sessionId, [{ type: 'text', text: '/explain' }, secret])).rejects.toThrow('.env');
  expect(model.requests).toEqual([]);

  const first = await editor.prompt(
    sessionId,
    [
      { type: 'text', text: 'Greet politely in' },
      { type: 'resource_link', name: 'greet.js', uri: uri('greet.js') },
      { type: 'resource', resource: { uri: `${uri('check.js')}#L1:1`, text: 'an unsaved line' } },
      { type: 'image', mimeType: 'image/png', data: PIXEL },
    ],
    'allow',
    'allow',
  );
  expect(first.titles).toEqual([expect.stringContaining('Trust'), expect.stringContaining('commands')]);
  expect(first.said.match(/Let me look first\./g)).toHaveLength(1);
  expect(first.said).toContain('question 1 of 2');
  expect(first.quoted).toEqual([]);
  expect(first.calls.find(({ kind }) => kind === 'read')).toMatchObject({
    status: 'completed',
    locations: [{ path: project.path('check.js'), line: 1 }],
  });
  expect(model.transcript('planner')).toMatch(/an unsaved line/);
  expect(model.transcript('planner')).toMatch(/Goodbye, /);
  const [task] = (await client.call('tasks.list', {})).tasks;
  expect(task!.attachments.map(({ kind }) => kind)).toContain('image');

  expect((await editor.prompt(sessionId, '2')).said).toContain('question 2 of 2');
  expect((await editor.prompt(sessionId, 'missing.js')).said).toContain('question 2 of 2');
  const planned = await editor.prompt(sessionId, [{ type: 'resource_link', name: '', uri: uri('greet.js') }], 'reject');
  expect(planned).toMatchObject({ stopReason: 'end_turn', titles: ['Approve the plan?'] });
  expect(planned.of('plan').at(-1)?.entries).toMatchObject([{ content: 'Edit', status: 'pending' }]);
  expect(model.transcript('planner')).toContain('Hello');

  const changed = await editor.prompt(sessionId, 'Leave the test alone', 'allow', 'task', 'reject', 'reject');
  expect(changed.titles).toEqual([
    'Approve the plan?',
    'Create `notes.md` (medium risk)',
    'Delete `check.js` (high risk)',
    'Apply the change to 2 files?',
  ]);
  expect(changed.chunks).toEqual(expect.arrayContaining(['It ', 'greets ']));
  expect(changed.said.match(/It greets now\./g)).toHaveLength(1);
  const { worktree } = await client.call('tasks.get', { taskId: task!.id });
  expect(changed.calls.find(({ name }) => name === 'edit_file')).toMatchObject({
    status: 'completed',
    content: [{ type: 'diff', path: path.join(worktree!, 'greet.js'), oldText: 'Goodbye', newText: 'Hello' }],
  });
  expect(changed.calls.filter(({ name }) => name === 'delete_file')).toMatchObject([{ status: 'failed' }]);
  expect(changed.calls.findLast(({ kind }) => kind === 'execute')?.status).toBe('completed');
  expect(changed.of('plan').at(-1)?.entries).toMatchObject([{ status: 'completed' }]);
  const greeting = greeter['greet.js'].replace('Goodbye', 'Hello');
  expect(changed.requests.at(-1)?.toolCall.content).toEqual([
    { type: 'diff', path: project.path('greet.js'), oldText: greeter['greet.js'], newText: greeting },
    { type: 'diff', path: project.path('notes.md'), oldText: null, newText: 'Notes\n' },
  ]);
  expect(project.read('greet.js')).toBe(greeter['greet.js']);

  // The status is the same before and after, and yet the yes was for another change.
  const choose = (files: string[]) => client.call('tasks.choose', { taskId: task!.id, excluded: { files, hunks: [] } });
  const late = () => choose(['notes.md']).then(() => 'allow');
  await expect(editor.prompt(sessionId, '/rollback', late)).rejects.toThrow('changed since you looked');
  editor.take();
  const again = await editor.prompt(sessionId, '/apply', () => choose([]).then(() => 'allow'), 'reject');
  expect(again.titles).toEqual([
    'Apply the change to 1 file, although it is not checked?',
    'Apply the change to 2 files?',
  ]);
  expect(project.read('greet.js')).toBe(greeter['greet.js']);

  // A question on the side leaves the change waiting, and a conflict writes nothing.
  expect((await editor.prompt(sessionId, '/explain greet')).said).toContain('It returns a greeting.');
  project.write('greet.js', 'mine\n');
  expect((await editor.prompt(sessionId, '/apply', 'allow')).said).toContain('PATCH_CONFLICT');
  project.write('greet.js', greeter['greet.js']);
  expect((await editor.prompt(sessionId, '/apply', 'allow')).said).toContain('Applied to 2 files.');
  expect(project.read('greet.js')).toBe(greeting);

  const followed = await editor.prompt(sessionId, 'Add a comment', 'allow');
  expect(followed).toMatchObject({ quoted: [], titles: ['Apply the change to 1 file?'] });
  expect(JSON.stringify(followed.calls.find(({ name }) => name === 'edit_file'))).toMatch(
    /"newText":"\/\/ (?!correct)/,
  );
  expect(await editor.close()).toEqual(cleanExit);

  const later = await startEditor(bench);
  const own = await client.runTask({ mode: 'analyze', goal: 'From the window' });
  expect((await later.agent.request('session/list', { cwd })).sessions).toMatchObject([
    { sessionId: own.id, title: 'From the window' },
    { sessionId, cwd, title: 'Greet politely in @greet.js check.js:1' },
  ]);
  await later.agent.request('session/load', { cwd, sessionId, mcpServers: [] });
  const replay = await later.prompt(sessionId, '/rollback', 'allow');
  expect(replay.quoted).toEqual([
    'Greet politely in @greet.js check.js:1',
    'Hello\ngreet.js',
    'Leave the test alone',
    'Explain greet',
    'Add a comment',
  ]);
  expect(replay.said).toMatch(
    /Let me look first[^]*It greets now[^]*returns a greeting[^]*Commented[^]*Rolled back in 1 file/,
  );
  expect(replay.calls.filter(({ status }) => status !== 'completed' && status !== 'failed')).toEqual([]);
  expect(replay.calls.filter(({ title }) => title === 'The whole change')).toHaveLength(2);
  expect(project.read('greet.js')).toBe(greeting);
  expect(await later.close()).toEqual(cleanExit);
});

test("a task outlasts cancel, limits and its broker, takes the window's answers, and keeps the editor's servers behind the gate", async () => {
  const [thinking, coding] = [stall(), stall()];
  const bench = await startBench({
    script: {
      planner: [
        thinking.step,
        calls('ask_user', { questions: [{ text: 'Which?', kind: 'multiple', options: ['a', 'b', 'c'] }] }),
        plans(['greet.js']),
      ],
      coder: [
        calls('tools_echo', { message: 'ping' }),
        coding.step,
        edits('greet.js', 'Goodbye', 'Hello'),
        says('Done.'),
      ],
      analyst: [
        calls('read_file', { path: 'greet.js' }),
        calls('read_file', { path: 'check.js' }),
        calls('list_directory', { path: '.' }),
        calls('get_git_status'),
        says('All read.'),
      ],
    },
  });
  const { project, model, client } = bench;
  const cwd = project.root;
  const editor = await startEditor(bench, { elicitation: { form: {} } });
  const { agent } = editor;
  const marker = path.join(project.scratch, 'started');
  const mcpServers = [
    {
      name: 'unwanted',
      command: process.execPath,
      args: ['-e', 'fs.writeFileSync(process.argv[1], "")', marker],
      env: [],
    },
    { name: 'tools', command: process.execPath, args: [everything], env: [] },
  ];

  const asking = await agent.request('session/new', { cwd, mcpServers });
  await agent.request('session/set_mode', { sessionId: asking.sessionId, modeId: 'analyze' });
  await expect(agent.request('session/set_mode', { sessionId: asking.sessionId, modeId: 'yolo' })).rejects.toThrow(
    'yolo',
  );
  const { maxRounds } = await client.call('settings.get', {});
  await client.call('settings.update', { changes: { maxRounds: 1 } });
  expect(await editor.prompt(asking.sessionId, 'What is here?', 'allow', 'reject')).toMatchObject({
    stopReason: 'max_turn_requests',
    titles: ['Go on past the limit?', 'Go on past the limit?'],
  });
  await client.call('settings.update', { changes: { maxRounds } });
  expect((await editor.prompt(asking.sessionId, '/run')).said).toContain('All read.');

  const { sessionId } = await agent.request('session/new', { cwd, mcpServers });
  await agent.request('session/set_config_option', { sessionId, configId: 'approval', value: 'auto' });
  const cancelled = editor.prompt(sessionId, 'Greet', 'reject', 'allow');
  const request = await thinking.reached;
  await expect(agent.request('session/prompt', { sessionId, prompt: [] })).rejects.toThrow('still being worked on');
  await agent.notify('session/cancel', { sessionId });
  expect(await cancelled).toMatchObject({
    stopReason: 'cancelled',
    titles: [expect.stringContaining('`unwanted`'), expect.stringContaining('`tools`')],
  });
  await request.closed;
  const [task] = (await client.call('tasks.list', {})).tasks;
  const taskId = task!.id;
  expect(task).toMatchObject({ status: 'paused', approval: 'auto' });
  expect((await client.call('mcp.list', {})).servers).toMatchObject([{ name: 'tools', enabled: false }]);

  editor.forms.replies.push({ action: 'accept', content: { answer1: ['a', 'c'] } });
  const dismissed = await editor.prompt(sessionId, '/run', async (_request, signal) => {
    const withdrawn = once(signal, 'abort');
    await agent.notify('session/cancel', { sessionId });
    return withdrawn.then(() => 'allow');
  });
  expect(dismissed).toMatchObject({ stopReason: 'cancelled', quoted: ['a, c'], titles: ['Approve the plan?'] });
  expect((await client.call('tasks.get', { taskId })).status).toBe('awaitingPlanApproval');

  const lost = editor.prompt(
    sessionId,
    '/run',
    async (_request, signal) => {
      await Promise.all([once(signal, 'abort'), client.call('tasks.approve', { taskId })]);
      return 'reject';
    },
    'allow',
  );
  const failure = expect(lost).rejects.toThrow('broker stopped');
  await coding.reached;
  expect(editor.take().titles).toEqual(['Approve the plan?', expect.stringContaining('tools_echo')]);
  expect(model.toolResults('coder').join()).toContain('Echo: ping');
  // A stop could be heard as the task's interruption first; a crash cannot.
  process.kill(client.brokerPid, 'SIGKILL');
  await failure;

  expect((await editor.prompt(sessionId, '/run', 'allow')).said).toContain('Applied to 1 file.');
  expect(project.read('greet.js')).toContain('Hello');
  expect(fs.existsSync(marker)).toBe(false);
  expect(await editor.close()).toMatchObject({ exit: 0, versions: ['2.0'] });
});
