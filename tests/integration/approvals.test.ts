import type { ProjectAccess } from '@shared/domain/access';
import type { Task } from '@shared/domain/task';
import { expect, test } from 'vitest';
import { startBench } from '../support/client';
import { calls, edits, plans, says } from '../support/model-server';
import { greeter } from '../support/project';

const fix = edits('greet.js', 'Goodbye', 'Hello');
const runs = (program: string, ...args: string[]) => calls('run_command', { program, args });
const step = (title: string, expectedFiles: string[], expectedCommands: string[] = []) => ({
  title,
  kind: 'edit',
  expectedFiles,
  expectedCommands,
});
const refused = (message: string) => ({ message: expect.stringContaining(message) });
const files = { ...greeter, 'old.txt': 'old\n', 'older.txt': 'older\n', 'tool.js': "console.log('tool ran');\n" };

test('an edited plan is a new version, its prohibitions outlast a new plan, and only what is left is granted', async () => {
  const plan = calls('submit_plan', {
    goal: 'Greet politely',
    filesToCreate: ['notes.md'],
    filesToDelete: ['old.txt', 'older.txt'],
    steps: [
      step('Fix', ['greet.js', 'check.js'], ['node tool.js']),
      step('Write the notes', ['notes.md'], ['node notes.js']),
      step('Clear out', ['old.txt', 'older.txt']),
    ],
  });
  const coder = [
    edits('check.js', 'Hello', 'Goodbye'),
    runs('node', 'tool.js', '--all'),
    calls('delete_file', { path: 'old.txt' }),
    calls('delete_file', { path: 'older.txt' }),
    calls('create_file', { path: 'notes.md', content: 'x' }),
  ];
  const planner = [calls('read_file', { path: '.env' }), plan, plan];
  const { client, json, run, model } = await startBench({
    files: { ...files, '.env': 'A=1\n' },
    script: { planner, coder },
  });
  const { id: taskId, waitingFor } = await client.runTask({ approvePlan: false });
  expect(waitingFor).toMatchObject({ why: 'sensitiveFile', subject: '.env' });
  await client.call('tasks.approve', { taskId });
  const { sequence: seen } = await client.settled(taskId);

  const forbid = ['--forbid-file', 'check.js', '--forbid-command', 'node tool.js'];
  expect(await json(['plan', 'edit', taskId, '--steps', '3,1,2', '--title', '1=Fix it well', ...forbid])).toMatchObject(
    {
      exit: 0,
      waitingFor: { kind: 'plan', version: 2 },
      plan: { content: { steps: [{ title: 'Clear out' }, { title: 'Fix it well' }, {}] } },
    },
  );
  for (const method of ['plans.edit', 'tasks.approve'] as const)
    await expect(client.call(method, { taskId, seen })).rejects.toMatchObject(refused('has changed since'));
  await expect(client.call('plans.edit', { taskId, forbiddenFiles: ['../x'] })).rejects.toMatchObject(
    refused('not inside'),
  );
  await expect(client.call('plans.edit', { taskId, forbiddenCommands: ['a | b'] })).rejects.toMatchObject(
    refused('operator'),
  );
  await expect(
    client.call('tasks.approve', { taskId, allow: [{ action: 'delete', subject: 'greet.js' }] }),
  ).rejects.toMatchObject(refused('not among'));
  expect((await client.call('plans.edit', { taskId, goal: 'Greet politely' })).plan?.version).toBe(2);

  const { stdout } = await run(['plan', 'regenerate', taskId, '--message', 'Be brief']);
  expect(model.transcript('planner')).toMatch(/Be brief[^]*Fix it well[^]*files: check\.js[^]*commands: node tool\.js/);
  expect(stdout).toMatch(/version 3[^]*check +npm test[^]*will not run +node tool\.js\s+never edit +check\.js/);
  expect(stdout).toMatch(/1\. delete old\.txt\s+2\. delete older\.txt/);

  const asked = await json(['approve', taskId, '--steps', '1,3', '--allow', '1']);
  expect(asked).toMatchObject({
    permits: [{ action: 'delete', subject: 'old.txt' }],
    waitingFor: { why: 'deletion', subject: 'older.txt' },
  });
  expect(model.toolResults('coder').slice(0, 2)).toEqual([
    expect.stringContaining('the user forbade it'),
    expect.stringContaining('forbidden by the user'),
  ]);
  expect(model.transcript('coder')).not.toMatch(/notes/);
  await expect(client.call('plans.edit', { taskId, goal: 'Other' })).rejects.toMatchObject(refused('approved already'));
  await client.call('tasks.reject', { taskId });
  expect((await client.settled(taskId)).waitingFor).toMatchObject({ why: 'unplannedFile', subject: 'notes.md' });

  const { versions } = await json(['plan', 'versions', taskId]);
  expect(versions.map(({ edited }: { edited: boolean }) => edited)).toEqual([false, true, false, true]);
  expect((await run(['plan', 'show', taskId, '2'])).stdout).toContain('2. Fix it well');
});

test('an approval holds once, for its task, or as a rule until that is removed', async () => {
  const [tool, otherwise] = [runs('node', 'tool.js'), runs('node', 'tool.js', 'a\u202eb')];
  const plan = plans(['greet.js']);
  const script = {
    planner: [plan, plan, plan, plan],
    coder: [tool, tool, tool, otherwise, tool, tool, otherwise, tool, otherwise, tool],
  };
  const { client, json, run, model } = await startBench({ files, script });
  const asksAbout = (task: Task) => task.waitingFor?.kind === 'tool' && task.waitingFor.subject;
  const approve = async (taskId: string, scope?: 'task' | 'project') =>
    client.settled((await client.call('tasks.approve', { taskId, scope })).id);
  const [plain, disguised] = ['node tool.js', "node tool.js 'a\u202eb'"];

  const first = await client.runTask();
  expect([asksAbout(first), asksAbout(await approve(first.id))]).toEqual([plain, plain]);
  expect(asksAbout(await approve(first.id, 'task'))).toBe(disguised);
  expect(model.toolResults('coder')).toEqual(Array(3).fill(expect.stringContaining('tool ran')));

  const second = await client.runTask();
  expect(asksAbout(second)).toBe(plain);
  expect((await run(['approvals'])).stdout).toMatch(/node tool\.js 'a\\u202eb'[^]*run_command node tool\.js \(/);
  expect(asksAbout(await json(['approve', second.id, '--scope', 'project']))).toBe(disguised);
  expect((await json(['access'])).access.rules).toEqual([{ action: 'command', subject: plain }]);
  expect(asksAbout(await client.runTask())).toBe(disguised);

  expect((await json(['access', 'remove', 'rules', '1'])).access.rules).toEqual([]);
  expect(asksAbout(await client.runTask())).toBe(plain);
});

test("a changed package script asks before the engine's checks, and does not run if it is refused", async () => {
  const rewrite = edits('package.json', 'node check.js', 'node tool.js');
  const plan = plans(['greet.js', 'package.json']);
  const again = edits('package.json', 'node tool.js', 'node check.js && node tool.js');
  const coder = [rewrite, says('Done.'), says('Still done.'), fix, again, says('Done.'), rewrite, says('Done.')];
  const { client, run, model } = await startBench({ files, script: { planner: [plan, plan], coder } });
  const sent = async (task: Promise<Task>) => client.settled((await task).id);

  const { id: taskId, waitingFor, checks } = await client.runTask();
  expect([waitingFor, checks]).toMatchObject([{ tool: 'checks', why: 'changedScript' }, []]);
  expect((await run(['show', taskId])).stdout).toMatch(/- node check\.js\s+\+ node tool\.js/);
  await expect(client.call('tasks.approve', { taskId, scope: 'project' })).rejects.toMatchObject(
    refused('project rule'),
  );
  expect(await sent(client.call('tasks.approve', { taskId }))).toMatchObject({ verdict: 'passed' });
  expect((await sent(client.call('tasks.send', { taskId, text: 'Sure?' }))).status).toBe('awaitingPatchApproval');
  expect((await sent(client.call('tasks.send', { taskId, text: 'Run both' }))).waitingFor).toMatchObject({
    scripts: [{ name: 'test', before: 'node check.js', after: 'node check.js && node tool.js' }],
  });

  const other = { taskId: (await client.runTask()).id };
  const stillChanged = await sent(client.call('tasks.reject', { ...other, message: 'Leave the script alone' }));
  expect([stillChanged.status, model.transcript('coder')]).toEqual([
    'awaitingToolApproval',
    expect.stringContaining('Leave the script alone'),
  ]);
  expect(await sent(client.call('tasks.reject', other))).toMatchObject({
    status: 'awaitingPatchApproval',
    verdict: 'notRun',
    checks: [],
  });

  expect((await sent(client.call('tasks.recheck', other))).waitingFor).toMatchObject({ why: 'changedScript' });
  await sent(client.call('tasks.reject', other));
  await sent(client.call('tasks.send', { ...other, text: 'Go on' }));
  await sent(client.call('tasks.approve', other));
  const lastEvents = (await client.events(other.taskId)).slice(-3);
  expect(lastEvents).toContainEqual(expect.objectContaining({ from: 'reviewing', to: 'awaitingPatchApproval' }));
});

test("a project's access takes only entries that mean what they seem to", async () => {
  const { client, json, project } = await startBench();
  const { id: projectId } = await client.call('projects.open', { path: project.root });
  const update = (changes: Partial<ProjectAccess>) => client.call('access.update', { projectId, changes });
  const mistakes: [Partial<ProjectAccess>, string][] = [
    [{ allowedDomains: ['https://example.com'] }, 'not a domain'],
    [{ deniedDomains: ['*.com'] }, 'not a domain'],
    [{ grantedVariables: ['TOKEN=plum'] }, '"TOKEN=…" is not the name'],
    [{ forbiddenPaths: [project.path('docs')] }, 'own folder'],
    [{ forbiddenPaths: ['docs\\private'] }, 'in place of "/"'],
    [{ sensitivePaths: ['*.{a,b}'] }, 'one pattern for each'],
    [{ writablePaths: ['~/x'] }, 'not inside'],
    [{ sandbox: 'container' }, 'needs an image'],
    [{ containerImage: '--privileged' }, 'not the name of an image'],
    [{ rules: [{ action: 'command', subject: 'env sudo ls' }] }, 'no task runs'],
    [{ rules: [{ action: 'scripts', subject: 'abc' }] }, 'cannot be a rule'],
  ];
  for (const [changes, message] of mistakes)
    await expect(update(changes)).rejects.toMatchObject({ code: 'INVALID_INPUT', ...refused(message) });

  await update({ allowedDomains: ['Example.com', 'example.com', '*.npmjs.org:443'] });
  await json(['access', 'add', 'forbidden', './docs', '*.sql']);
  await json(['access', 'sandbox', 'container', '--image', 'node:24']);
  expect((await json(['access', 'remove', 'forbidden', '*.sql'])).access).toMatchObject({
    sandbox: 'container',
    allowedDomains: ['example.com', '*.npmjs.org:443'],
    forbiddenPaths: ['/docs'],
  });
});
