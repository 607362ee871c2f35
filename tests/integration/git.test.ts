import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { spawn } from 'node-pty';
import { expect, onTestFinished, test } from 'vitest';
import { auditFiles } from '../support/audit';
import { connectClient, startBench } from '../support/client';
import { addOrigin, commitFile } from '../support/git-scope';
import { edits, fails, plans, says } from '../support/model-server';
import { createProject } from '../support/project';
import { cliPath } from '../support/workbench';

const audited = (home: string) =>
  auditFiles(home)
    .flatMap((file) => fs.readFileSync(file, 'utf8').trim().split('\n'))
    .map((line) => JSON.parse(line) as { action: string; resource: string; decision: string });

test('a commit is drafted from its task, by the model without any secret, or from the names', async () => {
  const script = {
    planner: [plans(['a.txt']), plans(['a.txt'])],
    coder: [edits('a.txt', 'old', 'new'), says('It is reworded.'), edits('a.txt', 'new', 'newer'), says('Again.')],
    summariser: [says('```\nAdd the client\nIt reads its key.\n```'), fails(400, 'Not today.')],
  };
  const bench = await startBench({ files: { 'a.txt': 'old\n', 'docs/b.txt': 'b\n' }, script });
  const { client, project, model, json } = bench;
  const { call } = client;
  const { id: taskId, projectId, title } = await client.runTask({ goal: 'reword the note' });
  expect((await call('git.worktrees', { projectId })).items).toContainEqual(
    expect.objectContaining({ owner: 'task', task: { id: taskId, title } }),
  );

  // An apply that is asked for during a commit's hook comes after it.
  const hook = http.createServer();
  await once(hook.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void hook.close().closeAllConnections());
  const wait = `require('http').get('http://127.0.0.1:${(hook.address() as AddressInfo).port}', () => process.exit())`;
  project.write(
    '.git/hooks/pre-commit',
    `#!/bin/sh\necho "Checking: 50% (1/2)"\n"${process.execPath}" -e "${wait}"\ngit diff --quiet\n`,
  );
  fs.chmodSync(project.path('.git/hooks/pre-commit'), 0o755);
  project.write('first.txt', '1\n');
  await call('git.stage', { projectId });
  const [reached, committing] = [once(hook, 'request'), call('git.commit', { projectId, message: 'Add the first' })];
  const [, response] = await reached;
  const applying = call('tasks.apply', { taskId });
  await expect
    .poll(() => call('git.progress', { projectId }), { timeout: 60_000 })
    .toEqual({ line: 'Checking: 50% (1/2)', percent: 50 });
  expect((await call('git.status', { projectId })).counts).toMatchObject({ staged: 1, unstaged: 0 });

  // Another repository does not wait.
  const elsewhere = createProject(onTestFinished);
  const { id: elsewhereId } = await call('projects.open', { path: elsewhere.root });
  await call('projects.trust', { projectId: elsewhereId, level: 'write' });
  await call('git.createBranch', { projectId: elsewhereId, name: 'meanwhile' });
  expect(elsewhere.git('branch', '--list', 'meanwhile')).toContain('meanwhile');

  // An action in another project of this repository waits, and a stop takes it out of the queue.
  const { id: innerId } = await call('projects.open', { path: project.path('docs') });
  await call('projects.trust', { projectId: innerId, level: 'write' });
  let refusal: unknown;
  void call('git.createBranch', { projectId: innerId, name: 'unwanted' }).catch((error) => (refusal = error));
  await expect
    .poll(() => call('git.cancel', { projectId: innerId }).then(() => refusal), { timeout: 60_000 })
    .toMatchObject({ code: 'CANCELLED' });
  response.end();
  expect(await committing).toMatchObject({ skipped: [] });
  await applying;
  expect(project.git('branch', '--list', 'unwanted')).toBe('');

  await call('settings.update', { changes: { gitRunHooks: 'off', gitSignOff: 'on' } });
  expect(await json(['git', 'commit', '--all'])).toMatchObject({
    exit: 0,
    skipped: ['hooks'],
    commit: { subject: 'Reword the note' },
  });
  expect(project.git('log', '-1', '--format=%b')).toContain('It is reworded.\n\nSigned-off-by: Tester');

  project.write('.env', 'API_KEY=horse-battery-staple-42\n');
  project.write('client.js', 'connect("horse-battery-staple-42");\n');
  await call('git.stage', { projectId, paths: ['.env', 'client.js'] });
  expect(await call('git.draft', { projectId })).toMatchObject({
    source: 'model',
    message: 'Add the client\n\nIt reads its key.',
    withheld: 1,
  });
  expect(model.transcript('summariser')).toContain('+connect(');
  expect(model.transcript('summariser')).not.toMatch(/horse|\.env/);
  await call('settings.update', { changes: { gitMessageStyle: 'conventional' } });
  expect(await call('git.draft', { projectId })).toMatchObject({
    source: 'files',
    message: 'chore: Add .env and client.js',
    problem: { message: expect.stringContaining('Not today') },
  });
  const asked = model.requests.length;
  // The scripted server as the proxy to a remote model, so that it would hear a request that slipped through.
  const far = { FORGEPILOT_BASE_URL: 'http://models.invalid/v1', http_proxy: model.origin, no_proxy: '', NO_PROXY: '' };
  const offline = await connectClient(bench, { ...far, FORGEPILOT_OFFLINE: '1' });
  expect(await offline.call('git.draft', { projectId })).toMatchObject({
    source: 'files',
    problem: { message: expect.stringContaining('Offline mode') },
  });
  await call('settings.update', { changes: { gitDraftWithModel: 'off' } });
  expect(await call('git.draft', { projectId })).toMatchObject({ source: 'files', problem: null });
  expect(model.requests).toHaveLength(asked);

  const secret = { projectId, of: 'staged', path: './.env' };
  await expect(call('git.diff', secret)).rejects.toMatchObject({ code: 'SENSITIVE_FILE_ACCESS_DENIED' });
  expect((await call('git.revealDiff', secret)).after).toContain('horse');

  // A reset from the inner project would rewrite the files of a task that works in place in the outer one.
  await call('worktrees.inPlace', { projectId, inPlace: true });
  const reset = { kind: 'reset' as const, target: 'HEAD' };
  const inPlace = await client.runTask({ goal: 'once more' });
  for (const id of [projectId, innerId]) {
    const refused = { code: 'INVALID_TASK_STATE', message: expect.stringContaining('works in place') };
    await expect(call('git.perform', { projectId: id, action: reset, token: '' })).rejects.toMatchObject(refused);
    await expect(call('git.switch', { projectId: id, name: 'main' })).rejects.toMatchObject(refused);
  }
  expect(project.read('a.txt')).toBe('newer\n');
  await call('tasks.rollback', { taskId: inPlace.id });
  expect(await call('git.preview', { projectId: innerId, action: reset })).toMatchObject({ keeps: true });
});

test('a guarded action needs its token, the role, trust, the policy and the network', async () => {
  const bench = await startBench();
  const { client, project, run, json, home } = bench;
  const { call } = client;
  const origin = addOrigin(project);
  const { id: projectId } = await call('projects.open', { path: project.root });
  const before = origin.tip();
  const tip = commitFile(project, 'new.txt', 'new', 'Add the new one');

  const shown = await run(['git', 'push']);
  expect([shown.exit, origin.tip()]).toEqual([3, before]);
  expect(shown.stdout).toMatch(/Push main to origin\/main[^]*Add the new one[^]*new\.txt/);
  const token = /--confirm (\w+)/.exec(shown.stdout)?.[1] ?? '';
  const push = { projectId, action: { kind: 'push' as const }, token };
  await expect(call('git.perform', { ...push, action: { kind: 'forcePush' } })).rejects.toMatchObject({
    context: { reason: 'moved' },
  });
  for (const env of [{ FORGEPILOT_ROLE: 'developer' }, { FORGEPILOT_POLICY: '{"denyShell":["git push"]}' }]) {
    await expect((await connectClient(bench, env)).call('git.perform', push)).rejects.toMatchObject({
      code: 'TOOL_NOT_ALLOWED',
    });
  }
  const [viewer, stranger] = [
    await connectClient(bench, { FORGEPILOT_ROLE: 'viewer' }),
    await connectClient(bench, { FORGEPILOT_TENANT: 'other' }),
  ];
  expect(await viewer.call('git.status', { projectId })).toMatchObject({ upstream: 'origin/main', ahead: 1 });
  await expect(viewer.call('git.stage', { projectId })).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED' });
  await expect(stranger.call('git.status', { projectId })).rejects.toMatchObject({ code: 'PROJECT_NOT_FOUND' });
  await call('projects.trust', { projectId, level: 'read-only' });
  await expect(call('git.stage', { projectId })).rejects.toMatchObject({ code: 'PROJECT_NOT_TRUSTED' });
  await call('projects.trust', { projectId, level: 'write' });
  await expect(call('git.perform', push)).rejects.toMatchObject({ code: 'PROJECT_NOT_TRUSTED' });
  await call('projects.trust', { projectId, level: 'commands' });
  expect(origin.tip()).toBe(before);

  // Git would hand this address to a helper that does not exist, so nothing is contacted even if the refusal fails.
  project.git('remote', 'add', 'far', 'absent::elsewhere');
  await call('settings.update', { changes: { offline: 'on' } });
  await expect(call('git.fetch', { projectId, remote: 'far' })).rejects.toThrow('Offline mode');
  const far = { kind: 'push' as const, remote: 'far' };
  const farToken = (await call('git.preview', { projectId, action: far })).token;
  await expect(call('git.perform', { projectId, action: far, token: farToken })).rejects.toThrow('Offline mode');
  expect(await json(['git', 'push', '--confirm', token])).toMatchObject({ exit: 0 });
  expect(origin.tip()).toBe(tip);
  expect(audited(home).filter(({ action }) => action === 'request.repository')).toMatchObject([
    { resource: 'absent::elsewhere', decision: 'deny' },
    { resource: 'absent::elsewhere', decision: 'deny' },
    { resource: origin.folder, decision: 'allow' },
  ]);

  for (const url of ['https://staple@example.invalid/a.git', 'ssh://me:staple@example.invalid/a.git']) {
    const action = { kind: 'setRemote' as const, name: 'far', url };
    await expect(call('git.perform', { projectId, action, token: 'stale' })).rejects.toThrow();
  }
  expect(JSON.stringify(audited(home))).not.toContain('staple');

  project.write('-draft.txt', 'mine');
  /** At a terminal. `meanwhile` happens between the preview and the answer. */
  function answer(word: string, meanwhile = () => {}) {
    const env = JSON.parse(JSON.stringify(bench.env));
    const cli = spawn(process.execPath, [cliPath, 'git', 'clean'], { cwd: project.root, env });
    onTestFinished(() => cli.kill());
    let screen = '';
    const asking = cli.onData((text) => {
      if (!/-draft\.txt[^]*›/.test((screen += text))) return;
      asking.dispose();
      meanwhile();
      cli.write(`${word}\r`);
    });
    return new Promise((resolve) => cli.onExit(({ exitCode }) => resolve(exitCode)));
  }
  expect(await answer('n')).not.toBe(0);
  expect(await answer('y', () => project.write('-draft.txt', 'more of mine'))).not.toBe(0);
  expect(project.read('-draft.txt')).toBe('more of mine');
  expect([await answer('y'), project.exists('-draft.txt')]).toEqual([0, false]);

  project.write('-draft.txt', 'mine');
  const clean = await json(['git', 'clean', project.path('-draft.txt')]);
  expect(clean).toMatchObject({ exit: 3, keeps: true, names: [{ kind: 'deleted', names: ['-draft.txt'] }] });
  expect((await run(['git', 'clean', '--confirm', clean.token, '--', '-draft.txt'])).stdout).toMatch(
    /forgepilot git restore \w+-clean\/files/,
  );
  expect(await json(['git', 'status'])).toMatchObject({ branch: 'main', ahead: 0, files: [] });
});
