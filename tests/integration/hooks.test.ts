import fs from 'node:fs';
import path from 'node:path';
import { probeSandbox } from '@shared/node/sandbox-probe';
import { expect, test } from 'vitest';
import { connectClient, endlessScript, startBench } from '../support/client';
import { everything } from '../support/mcp';
import { calls, edits, plans, says } from '../support/model-server';
import { greeter } from '../support/project';

const guard = `const { tool_name, tool_input, cwd } = JSON.parse(require('fs').readFileSync('/dev/stdin', 'utf8'));
const answer = (permissionDecision, permissionDecisionReason) =>
  console.log(JSON.stringify({ hookSpecificOutput: { permissionDecision, permissionDecisionReason } }));
if (tool_name === 'Bash') { console.error('No ' + tool_input.command); process.exit(1); }
if (tool_name.startsWith('mcp__')) answer('deny', 'Not ' + tool_name);
else if (tool_input.file_path === cwd + '/check.js') answer('deny', 'Leave the check alone');
else answer('allow', '');
`;
const formatter = `const fs = require('fs');
const [file, outside] = process.argv.slice(2);
fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll("'", '"'));
try { fs.writeFileSync(outside, ''); } catch {}
`;
const odd = 'a b; $(touch x).js';
const edit = (oldText: string, newText: string) => ({
  name: 'edit_file',
  args: { path: 'greet.js', oldText, newText },
});

test("a repository's Claude Code hooks guard and format a task once they are accepted", async () => {
  const command = 'node "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.js';
  const hooks = { PreToolUse: [{ matcher: 'Bash|Edit|Write|mcp__.*', hooks: [{ type: 'command', command }] }] };
  const { client, project, json, model } = await startBench({
    files: {
      ...greeter,
      '.claude/settings.json': JSON.stringify({ hooks }),
      '.claude/hooks/guard.js': guard,
      'format.js': formatter,
    },
    script: {
      planner: [plans(['greet.js', 'check.js', 'format.js', odd])],
      coder: [
        calls('create_file', { path: '.claude/hooks/new.js', content: '' }),
        edits('format.js', 'const fs', 'process.exit(0); const fs'),
        edits('check.js', 'Hello', 'Goodbye'),
        calls('run_command', { program: 'npm', args: ['test'] }),
        calls('demo_get-sum', { a: 1, b: 2 }),
        { calls: [edit('Goodbye', 'Hi'), edit('+ name', '+ String(name)'), edit("'Hi, '", "'Hello, '")] },
        calls('create_file', { path: odd, content: "'odd';\n" }),
        says('Done.'),
      ],
    },
  });
  const { call } = client;
  const { id: projectId } = await call('projects.open', { path: project.root });
  const [outside, ends] = [path.join(project.scratch, 'outside'), path.join(project.scratch, 'ends')];
  const launch = { transport: 'stdio' as const, command: process.execPath, args: [everything], env: [] };
  await call('mcp.save', { name: 'demo', definition: { launch, autoStart: true, timeoutSeconds: 60 } });

  const [offered] = (await json(['hooks', 'list'])).hooks;
  expect(offered).toMatchObject({ standing: 'offered', scripts: ['.claude/hooks/guard.js'] });
  await expect(call('hooks.try', { projectId, id: offered.id })).rejects.toThrow('only once it is accepted');
  expect(await json(['hooks', 'accept', '--yes'])).toMatchObject({ saved: 1 });
  await call('hooks.add', {
    projectId,
    event: 'PostEdit',
    paths: '*.js',
    command: ['node', 'format.js', '{path}', outside],
  });
  const note = 'require("fs").appendFileSync(process.argv[1], process.argv.slice(2).join())';
  await call('hooks.add', {
    event: 'TaskEnd',
    command: ['node', '-e', note, ends, '{runId}', '{ok}'],
    unconfined: true,
  });

  // The guard's "allow" gets nothing past the gate.
  const { id: taskId, waitingFor } = await client.runTask();
  expect(waitingFor).toMatchObject({ kind: 'tool', why: 'protectedFile' });
  await call('tasks.reject', { taskId, message: '' });
  expect((await client.settled(taskId)).status).toBe('awaitingPatchApproval');
  // As the task was shown, before the hook at its end had run.
  const seen = (await client.events(taskId)).findLast(({ type }) => type !== 'hook-ran')!.sequence;
  await call('tasks.apply', { taskId, seen });

  const read = (file: string) => fs.readFileSync(path.resolve(project.root, file), 'utf8');
  expect(read('greet.js')).toBe('exports.greet = (name) => "Hello, " + String(name);\n');
  expect(read(odd)).toBe('"odd";\n');
  expect(read('check.js')).toBe(greeter['check.js']);
  expect(read(ends)).toBe(`${taskId},true`);
  expect(fs.existsSync(outside)).toBe(!(await probeSandbox(project.env.PATH)).mechanism);
  const told = JSON.stringify(model.requests);
  for (const text of ['Leave the check alone', 'No npm test', 'Not mcp__demo__get-sum', 'A hook has changed greet.js'])
    expect(told).toContain(text);
  const ran = (await client.events(taskId)).filter((event) => event.type === 'hook-ran');
  expect(ran.filter(({ outcome }) => outcome === 'blocked')).toHaveLength(3);
  expect(ran.at(-1)).toMatchObject({ hookEvent: 'TaskEnd', outcome: 'passed', sandboxed: false });
  expect(JSON.stringify(await json(['audit']))).toContain('tool.hook');

  fs.writeFileSync(path.join(project.root, '.claude/hooks/helper.js'), '');
  expect(await json(['hooks', 'try', offered.id, '--path', 'greet.js'])).toMatchObject({
    exit: 1,
    outcome: 'blocked',
    message: 'Its scripts have changed since it was accepted.',
  });
  await expect(call('hooks.accept', { projectId, digests: [offered.digest] })).rejects.toThrow(
    'no longer as it was shown',
  );
  expect((await call('hooks.list', { projectId })).hooks).toContainEqual(
    expect.objectContaining({ standing: 'changed' }),
  );
});

test('guards that hang, are missing or ask hold their calls, from the planner on and in place', async () => {
  const endless = await endlessScript();
  const unaccepted = { hooks: { PreToolUse: [{ command: 'false' }] } };
  const bench = await startBench({
    files: { ...greeter, '.claude/settings.json': JSON.stringify(unaccepted), 'format.js': formatter },
    script: {
      planner: [
        calls('search_text', { query: 'a' }),
        calls('list_directory'),
        calls('read_file', { path: 'greet.js' }),
        plans(['greet.js']),
      ],
      coder: [edits('greet.js', 'Goodbye', 'Hello'), calls('get_git_status'), says('Done.')],
    },
  });
  const { client, project, model, env, json } = bench;
  const { call } = client;
  // The sandbox hides ~/.claude from commands.
  const script = path.join(env.HOME!, '.claude/hooks/ask.js');
  expect(script.startsWith(project.scratch)).toBe(true);
  fs.mkdirSync(path.dirname(script), { recursive: true });
  fs.writeFileSync(script, 'console.log(JSON.stringify({ permission: "ask", reason: "Is this file yours?" }))');
  const hooks = {
    PreToolUse: [
      { matcher: 'Read', command: 'node ~/.claude/hooks/ask.js' },
      { matcher: 'LS', command: './missing.sh' },
      {
        matcher: 'Grep',
        command: 'node',
        args: ['-e', 'setInterval(() => console.log("x".repeat(1e5)), 10)'],
        timeout: 0.5,
      },
      { matcher: 'get_git_status', command: 'node', args: ['-e', endless.source] },
    ],
    PostToolUse: [{ matcher: 'Edit', command: 'node format.js {path}' }],
  };
  const source = { text: JSON.stringify({ hooks }) };
  const digests = (await call('hooks.preview', { source })).hooks.map(({ digest }) => digest);
  expect(await call('hooks.import', { source, digests })).toEqual({ saved: 5 });

  await json(['worktrees', 'in-place', 'on']);
  const { id: taskId, waitingFor } = await client.runTask();
  expect(waitingFor).toMatchObject({ kind: 'tool', tool: 'read_file', why: 'hook' });
  await call('tasks.approve', { taskId });
  await endless.running;
  await call('tasks.cancel', { taskId });
  await endless.ended;

  expect(JSON.stringify(model.requests)).toMatch(/ended after 0\.5 s.*missing\.sh.{0,3} could not be started/);
  const notices = (await client.events(taskId)).flatMap((event) => (event.type === 'notice' ? event.message : []));
  expect(notices.filter((message) => message.includes('until you accept them'))).toHaveLength(1);
  expect(notices.filter((message) => message.includes('Is this file yours?'))).toHaveLength(1);
  const read = () => fs.readFileSync(path.join(project.root, 'greet.js'), 'utf8');
  expect(read()).toContain('"Hello, "');
  await call('tasks.rollback', { taskId });
  expect(read()).toBe(greeter['greet.js']);

  const token = `ghp_${'a1B2'.repeat(9)}`;
  await call('hooks.add', { event: 'TaskEnd', command: ['notify', token] });
  const viewer = await connectClient(bench, { FORGEPILOT_ROLE: 'viewer' });
  const lists = await Promise.all([client, viewer].map((one) => one.call('hooks.list', {})));
  expect(lists.map((list) => JSON.stringify(list).includes(token))).toEqual([true, false]);
});
