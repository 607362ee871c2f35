import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { edits, plans, says } from '../support/model-server';

const fix = [edits('greet.js', 'Goodbye', 'Hello'), says('Done.')];

test('workspaces are created, and projects removed without losing work unseen', async () => {
  const isThinking = Promise.withResolvers<void>();
  const thinks = () => (isThinking.resolve(), { text: 'Hm', holdUntil: new Promise(() => {}) });
  const planner = [plans(['greet.js']), plans(['greet.js']), thinks, plans(['greet.js'])];
  const bench = await startBench({ trust: 'write', script: { planner, coder: [...fix, ...fix, ...fix] } });
  const { client, project, home, json, run } = bench;
  const { call } = client;
  const refusal = (request: Promise<unknown>) => request.then(String, ({ code }) => code);
  const names = async () => (await call('projects.list', {})).map(({ name }) => name);
  const titles = async () => (await call('tasks.list', {})).tasks.map(({ title }) => title);

  const made = await json(['projects', 'create', '../新 app']);
  expect(made).toMatchObject({ exit: 0, name: '新 app', trust: 'read-only' });
  expect(fs.readdirSync(made.path)).toEqual(['.git']);
  const create = (name: string, parent = project.scratch) => call('projects.create', { parent, name, git: false });
  for (const name of [' ', '..', 'a/b', '.GIT', 'sample app', 'gitconfig'])
    expect(await refusal(create(name)), name).toBe('INVALID_INPUT');
  expect(await refusal(create('a', project.path('absent')))).toBe('PROJECT_NOT_FOUND');
  expect(await call('home.indexes', { projectIds: [made.id, '..'] })).toEqual([
    { projectId: made.id, status: null, isStored: false },
  ]);
  await call('index.update', { projectId: made.id });
  expect(await call('home.indexes', { projectIds: [made.id] })).toMatchObject([{ status: { state: 'ready' } }]);
  expect(await call('home.lastRequest', { model: 'test-model' })).toBeNull();

  const [kept, applied] = [await client.runTask({ goal: 'Greet Zoë' }), await client.runTask({ goal: 'Be polite' })];
  const { projectId } = kept;
  await call('tasks.apply', { taskId: applied.id });
  expect(await call('home.lastRequest', { model: 'test-model' })).toMatchObject({ errorCode: null });
  const { stdout } = await run(['tasks', 'zoe', '--status', 'waiting', '--long']);
  expect(stdout.trim().split('\n').slice(1)).toEqual([expect.stringMatching(/ready to apply.*\+1 -1.*Greet Zoë$/)]);

  const remove = (withData: boolean, losing?: string) => call('projects.remove', { projectId, withData, losing });
  const running = await client.create({ goal: 'Think long' });
  await isThinking.promise;
  expect([await refusal(remove(false)), await refusal(remove(true))]).toEqual(Array(2).fill('INVALID_TASK_STATE'));
  await call('tasks.cancel', { taskId: running });
  const viewer = await connectClient(bench, { FORGEPILOT_ROLE: 'viewer' });
  const stranger = await connectClient(bench, { FORGEPILOT_TENANT: 'other' });
  expect(await refusal(viewer.call('projects.remove', { projectId, withData: false }))).toBe('TOOL_NOT_ALLOWED');
  expect(await refusal(stranger.call('projects.remove', { projectId, withData: true }))).toBe('PROJECT_NOT_FOUND');

  await remove(false);
  expect([await names(), await titles()]).toEqual([['新 app'], []]);
  expect(await json(['projects', '--removed'])).toMatchObject({ projects: [{ id: projectId }] });
  expect(await call('projects.open', { path: project.root })).toMatchObject({ id: projectId, trust: 'write' });
  expect(await titles()).toEqual(['Think long', 'Be polite', 'Greet Zoë']);

  // What was agreed to no longer holds once the worktree has been edited by hand.
  const earlier = await call('projects.previewRemoval', { projectId });
  expect(earlier).toMatchObject({ tasks: 3, applied: 1, unapplied: [{ task: { id: kept.id }, paths: ['greet.js'] }] });
  fs.writeFileSync(path.join(kept.worktree!, 'notes.txt'), 'mine\n');
  expect(await refusal(remove(true, earlier.digest!))).toBe('INVALID_TASK_STATE');
  const { error } = await json(['projects', 'remove', '.', '--with-data', '--yes']);
  expect(error).toMatchObject({ code: 'APPROVAL_REQUIRED', message: expect.stringMatching(/Zoë[^]*notes\.txt/) });

  const before = project.git('status', '--porcelain');
  const removed = await json(['projects', 'remove', '.', '--with-data', '--lose', error.context.lose]);
  expect(removed).toMatchObject({ exit: 0, warnings: [] });
  expect([await names(), await titles(), await call('projects.listRemoved', {})]).toEqual([['新 app'], [], []]);
  expect([project.read('greet.js'), project.git('status', '--porcelain')]).toEqual([
    expect.stringContaining('Hello'),
    before,
  ]);
  expect(project.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main\n');
  expect([kept.worktree!, path.join(home, 'tasks', kept.id)].filter(fs.existsSync)).toEqual([]);

  // With the folder gone, so is the repository, and the worktree can no longer be compared with anything.
  fs.writeFileSync(path.join(made.path, 'greet.js'), 'Goodbye\n');
  await call('projects.trust', { projectId: made.id, level: 'write' });
  const orphan = await client.runTask({ projectId: made.id });
  fs.rmSync(made.path, { recursive: true });
  const { unapplied, digest } = await call('projects.previewRemoval', { projectId: made.id });
  expect(unapplied).toMatchObject([{ paths: ['greet.js'], worktree: orphan.worktree, holdsMore: true }]);
  await call('projects.remove', { projectId: made.id, withData: true, losing: digest! });
  expect([await names(), fs.existsSync(orphan.worktree!)]).toEqual([['sample app'], false]);
});
