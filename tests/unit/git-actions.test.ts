import fs from 'node:fs';
import http from 'node:http';
import type { GitPreview, GuardedAction } from '@shared/domain/git-actions';
import type { GitWriteScope } from '@shared/workers/exec-git';
import { expect, onTestFinished, test } from 'vitest';
import { createWriteQueue } from '../../main/tasks/write-queue';
import { performAction, previewAction } from '../../workers/exec/git/guarded';
import { gitHandlers as git } from '../../workers/exec/git/handlers';
import { describeAddress } from '../../workers/exec/git/remotes';
import { addOrigin, commitFile, gitScope, trustedGitScope } from '../support/git-scope';
import { listenOnLoopback } from '../support/loopback';
import { createProject } from '../support/project';

const because = (reason: string) => ({ context: { reason } });

function listed({ commits, names }: GitPreview) {
  return Object.fromEntries([
    ...commits.map((list) => [list.kind, list.commits.map(({ subject }) => subject)]),
    ...names.map((list) => [list.kind, list.names]),
  ]) as Record<string, string[]>;
}

async function confirm(scope: GitWriteScope, action: GuardedAction) {
  const preview = await previewAction(scope, action);
  return { preview, lists: listed(preview), ...(await performAction(scope, action, preview.token)) };
}

test('a hard reset names and keeps all that it takes, and is refused once a file has changed', async () => {
  const project = createProject(onTestFinished, {
    'a.txt': 'a',
    'quiet.txt': 'q',
    'made.txt': 'tracked',
    lib: 'a file',
  });
  const scope = gitScope(project);
  project.git('rm', '--quiet', 'made.txt', 'lib');
  const tip = commitFile(project, '.gitignore', 'made.txt\n', 'Generate it');
  project.write('made.txt', 'ignored');
  project.write('lib/new.js', 'untracked');
  project.write('notes.txt', 'untouched');
  project.git('update-index', '--assume-unchanged', 'quiet.txt');
  project.write('quiet.txt', 'hidden from the status');
  project.write('a.txt', 'staged');
  project.git('add', 'a.txt');
  project.write('a.txt', 'first');

  const action = { kind: 'reset', target: 'HEAD~' } as const;
  const stale = await previewAction(scope, action);
  project.write('a.txt', 'second thought');
  await expect(performAction(scope, action, stale.token)).rejects.toMatchObject(because('moved'));
  expect(project.git('for-each-ref', 'refs/forgepilot')).toBe('');

  const { lists, kept } = await confirm(scope, action);
  expect(lists).toMatchObject({
    dropped: ['Generate it'],
    overwritten: ['a.txt', 'lib/new.js', 'made.txt', 'quiet.txt'],
  });
  expect(['a.txt', 'made.txt', 'lib', 'notes.txt'].map(project.read)).toEqual(['a', 'tracked', 'a file', 'untouched']);

  project.git('reflog', 'expire', '--expire=now', '--all');
  project.git('gc', '--quiet', '--prune=now');
  const idOf = (kind: string) => kept.find((one) => one.kind === kind)?.id ?? '';
  expect(project.git('show', `refs/forgepilot/kept/${idOf('staged')}:a.txt`)).toBe('staged');
  project.write('a.txt', 'newer');
  const restored = await confirm(scope, { kind: 'restore', id: idOf('files') });
  expect(['a.txt', 'made.txt', 'lib/new.js', 'quiet.txt'].map(project.read)).toEqual([
    'second thought',
    'ignored',
    'untracked',
    'hidden from the status',
  ]);
  expect(project.git('show', `${restored.kept[0]?.ref}:a.txt`)).toBe('newer');
  await confirm(scope, { kind: 'restore', id: idOf('branch') });
  expect(project.git('rev-parse', 'main-restored').trim()).toBe(tip);
  await confirm(scope, { kind: 'forget', id: idOf('files') });
  expect(project.git('for-each-ref', 'refs/forgepilot')).not.toContain(idOf('files'));
});

test('a clean and a discard stay in the project, and spare what cannot be kept', async () => {
  const project = createProject(onTestFinished, { 'app/a.txt': 'a', 'app/gone.txt': 'g', '.gitignore': '*.log\n' });
  const scope = gitScope(project, { projectPath: project.path('app') });
  for (const file of ['app/-rf', 'app/deep/er/*.txt', 'app/.env', 'app/x.log', 'outside.txt', 'app/a.txt'])
    project.write(file, file);
  project.git('init', '--quiet', 'app/vendor');
  fs.rmSync(project.path('app/gone.txt'));

  await expect(previewAction(scope, { kind: 'clean', paths: ['../outside.txt'] })).rejects.toMatchObject({
    code: 'PATH_OUTSIDE_WORKSPACE',
  });
  const { lists, kept } = await confirm(scope, { kind: 'clean' });
  expect(lists).toEqual({ deleted: ['-rf', 'deep/er/*.txt'], spared: ['.env', 'vendor/'] });
  expect(fs.readdirSync(project.path('app')).sort()).toEqual(['.env', 'a.txt', 'vendor', 'x.log']);
  expect(project.exists('outside.txt')).toBe(true);
  project.git('restore', '--overlay', `--source=${kept[0]?.ref}`, '--', ':/');
  expect(project.read('app/deep/er/*.txt')).toBe('app/deep/er/*.txt');

  const discarded = await confirm(scope, { kind: 'discard', paths: ['.'] });
  expect(['app/a.txt', 'app/gone.txt'].map(project.read)).toEqual(['a', 'g']);
  expect(project.git('show', `${discarded.kept[0]?.ref}:app/a.txt`)).toBe('app/a.txt');
});

test.each(['sha1', 'sha256'])('a copy is exact, whatever git would convert (%s)', async (format) => {
  const attributes = '* text=auto\n*.bat eol=crlf\n*.ipynb filter=strip\n';
  const project = createProject(
    onTestFinished,
    { '.gitattributes': attributes, 'old.ipynb': 'cell\n' },
    { git: false },
  );
  project.git('init', '--quiet', `--object-format=${format}`);
  project.git('config', 'filter.strip.clean', 'sed /result/d');
  project.commit();
  const scope = trustedGitScope(project);
  const files = {
    'old.ipynb': 'changed cell\nresult\n',
    'new.ipynb': 'cell\nresult\n',
    '说明 "1".txt': '\ufeffone\r\ntwo\n',
    'run.bat': 'bare\n',
  };
  for (const [file, text] of Object.entries(files)) project.write(file, text);
  fs.chmodSync(project.path('run.bat'), 0o755);
  fs.symlinkSync('nowhere', project.path('link'));
  const settings = project.read('.git/config');

  const taken = [await confirm(scope, { kind: 'discard' }), await confirm(scope, { kind: 'clean' })];
  expect(project.git('status', '--porcelain')).toBe('');
  for (const { kept } of taken) await confirm(scope, { kind: 'restore', id: kept[0]?.id ?? '' });
  expect(Object.keys(files).map((file) => fs.readFileSync(project.path(file), 'utf8'))).toEqual(Object.values(files));
  expect(fs.statSync(project.path('run.bat')).mode & 0o100).toBe(0o100);
  expect([fs.readlinkSync(project.path('link')), project.read('.git/config')]).toEqual(['nowhere', settings]);
});

test('a clean that is stopped while it looks deletes nothing', async () => {
  const project = createProject(onTestFinished);
  const [scope, action] = [gitScope(project), { kind: 'clean' } as const];
  project.write('notes.txt', 'mine');
  const cleaning = git.gitPerform({ scope, action, token: (await previewAction(scope, action)).token });
  await git.gitCancel(scope);
  await expect(cleaning).rejects.toMatchObject({ code: 'CANCELLED' });
  expect(project.read('notes.txt')).toBe('mine');
});

test('a push names what it sends, and a forced one never replaces an unseen commit', async () => {
  const project = createProject(onTestFinished);
  const [scope, origin] = [trustedGitScope(project), addOrigin(project)];
  const fetch = async () => git.gitFetch({ scope, remote: await git.gitFindRemote({ scope }) });
  await expect(previewAction(scope, { kind: 'push' })).rejects.toMatchObject(because('nothingToDo'));
  const mine = commitFile(project, '.env', 'KEY=1', 'Mine');
  origin.advance('Theirs');
  await expect(confirm(scope, { kind: 'push' })).rejects.toMatchObject(because('remoteMoved'));
  await fetch();
  await expect(previewAction(scope, { kind: 'push' })).rejects.toMatchObject(because('behind'));

  const seen = await previewAction(scope, { kind: 'forcePush' });
  expect(listed(seen)).toEqual({ dropped: ['Theirs'], sent: ['Mine'], sensitive: ['.env'], inSent: ['.env'] });
  origin.advance('Unseen');
  const unseen = origin.tip();
  await expect(performAction(scope, { kind: 'forcePush' }, seen.token)).rejects.toMatchObject(because('remoteMoved'));
  await fetch();
  await expect(performAction(scope, { kind: 'forcePush' }, seen.token)).rejects.toMatchObject(because('moved'));
  expect(origin.tip()).toBe(unseen);
  expect((await confirm(scope, { kind: 'forcePush' })).kept).toMatchObject([
    { kind: 'remote', name: 'origin/main', commit: unseen },
  ]);
  expect(origin.tip()).toBe(mine);

  project.git('switch', '--quiet', '--track', '--create', 'topic', 'origin/main');
  const topic = commitFile(project, 't.txt', 't');
  await confirm(scope, { kind: 'push' });
  expect([origin.tip(), origin.tip('topic')]).toEqual([mine, topic]);
  await git.gitCreateBranch({ scope, name: 'fresh', switch: true });
  await confirm(scope, { kind: 'push' });
  expect(await git.gitStatus({ scope })).toMatchObject({ upstream: 'origin/fresh', ahead: 0, upstreamGone: false });
});

test('a rebase that conflicts can be aborted or continued', async () => {
  const project = createProject(onTestFinished, { 'a.txt': 'base\n', '.gitignore': '.env\n' });
  const scope = trustedGitScope(project);
  const action = { kind: 'rebase', target: 'main' } as const;
  commitFile(project, 'a.txt', 'theirs\n', 'Theirs');
  project.git('switch', '--quiet', '--create', 'topic', 'HEAD~');
  const tip = commitFile(project, 'a.txt', 'mine\n', 'Mine');

  commitFile(project, '.env', 'old');
  project.git('rm', '--quiet', '--cached', '.env');
  project.commit();
  await expect(previewAction(scope, action)).rejects.toMatchObject(because('inTheWay'));
  project.git('reset', '--quiet', '--hard', tip);

  expect(await confirm(scope, action)).toMatchObject({
    stopped: true,
    lists: { rewritten: ['Mine'], gained: ['Theirs'] },
    kept: [{ commit: tip }],
  });
  expect(await git.gitStatus({ scope })).toMatchObject({
    branch: 'topic',
    operation: 'rebase',
    counts: { conflicted: 1 },
  });
  await expect(git.gitContinue({ scope })).rejects.toMatchObject(because('conflicts'));
  await expect(git.gitStage({ scope, paths: ['a.txt'] })).rejects.toMatchObject(because('markers'));
  project.write('a.txt', 'half resolved\n');
  const { kept } = await confirm(scope, { kind: 'abort' });
  expect(project.git('show', `${kept[0]?.ref}:a.txt`)).toBe('half resolved\n');
  expect(await git.gitHead({ scope })).toEqual({ state: 'branch', branch: 'topic', commit: tip, operation: null });

  await confirm(scope, action);
  project.write('a.txt', 'both\n');
  expect(await git.gitStage({ scope })).toEqual({ leftOut: ['a.txt'] });
  await git.gitStage({ scope, paths: ['a.txt'] });
  expect(await git.gitContinue({ scope })).toMatchObject({ stopped: false });
  expect(project.git('log', '--format=%s')).toBe('Mine\nTheirs\nSave\n');
});

test('branches, tags and remotes are deleted by name, even one that begins with a dash', async () => {
  const project = createProject(onTestFinished);
  const [scope, origin] = [gitScope(project), addOrigin(project)];
  project.git('update-ref', 'refs/heads/-D', 'HEAD');
  await git.gitSwitch({ scope, name: '-D' });
  const tip = commitFile(project, 'only.txt', 'x', 'Only here');
  await expect(previewAction(scope, { kind: 'deleteBranch', name: '-D' })).rejects.toMatchObject(
    because('branchCheckedOut'),
  );
  await git.gitSwitch({ scope, name: 'main' });
  const deleted = await confirm(scope, { kind: 'deleteBranch', name: '-D' });
  expect(deleted).toMatchObject({
    lists: { dropped: ['Only here'], inDropped: ['only.txt'] },
    kept: [{ name: '-D', commit: tip }],
  });
  expect(project.git('branch', '--format=%(refname:short)')).toBe('main\n');
  await expect(git.gitCreateBranch({ scope, name: '--force' })).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  await expect(previewAction(scope, { kind: 'reset', target: '--output=x' })).rejects.toMatchObject({
    code: 'INVALID_INPUT',
  });

  project.git('tag', '--annotate', '--message', 'Notes', 'v1', tip);
  const tagObject = project.git('rev-parse', 'v1');
  const untagged = await confirm(scope, { kind: 'deleteTag', name: 'v1' });
  expect([untagged.lists.dropped, project.git('tag')]).toEqual([['Only here'], '']);
  await confirm(scope, { kind: 'restore', id: untagged.kept[0]?.id ?? '' });
  expect(project.git('rev-parse', 'v1')).toBe(tagObject);

  origin.advance('Theirs');
  project.git('fetch', '--quiet');
  const moved = await confirm(scope, { kind: 'setRemote', name: 'origin', url: `${origin.folder}/` });
  expect([moved.preview.formerUrl, project.git('remote', 'get-url', 'origin')]).toEqual([
    origin.folder,
    `${origin.folder}/\n`,
  ]);
  await expect(previewAction(scope, { kind: 'setRemote', name: 'x', url: '--upload-pack=x' })).rejects.toMatchObject({
    code: 'INVALID_INPUT',
  });
  const removed = await confirm(scope, { kind: 'removeRemote', name: 'origin' });
  expect(removed).toMatchObject({
    lists: { dropped: ['Theirs'], orphaned: ['main'] },
    kept: [{ commit: origin.tip() }],
  });
  expect(await git.gitRemotes({ scope })).toEqual([]);
});

test('a remote that wants a password fails at once, and one that is silent can be stopped', async () => {
  const project = createProject(onTestFinished);
  const scope = trustedGitScope(project);
  const silent = Promise.withResolvers<void>();
  const server = http.createServer(({ url }, response) =>
    url?.startsWith('/silent') ? silent.resolve() : response.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end(),
  );
  const origin = await listenOnLoopback(onTestFinished, server);
  project.git('config', 'credential.helper', '');
  for (const name of ['locked', 'silent']) project.git('remote', 'add', name, `${origin}/${name}`);
  const fetch = async (remote: string, using = scope) =>
    git.gitFetch({ scope: using, remote: await git.gitFindRemote({ scope, remote }) });

  await expect(fetch('locked')).rejects.toMatchObject(because('credentials'));
  const waiting = expect(fetch('silent')).rejects.toMatchObject({ code: 'CANCELLED' });
  await silent.promise;
  await expect(fetch('locked')).rejects.toMatchObject(because('busy'));
  await git.gitCancel(scope);
  await waiting;
  await expect(fetch('silent', trustedGitScope(project, 0.05))).rejects.toMatchObject({ code: 'COMMAND_TIMEOUT' });
});

test.each([
  ['../origin.git', '../origin.git', true],
  ['file:///srv/a.git', 'file:///srv/a.git', true],
  ['http://me:secret@localhost:3000/a?token=1', 'http://localhost:3000/a', true],
  ['https://token@example.invalid/a.git', 'https://example.invalid/a.git', false],
  ['git@example.invalid:a/b.git', 'git@example.invalid:a/b.git', false],
  ['helper::anything', 'helper::anything', false],
  ['//server/share', '//server/share', false],
])('the address %s is shown as %s', (address, url, local) => {
  expect(describeAddress(address)).toEqual({ url, local });
});

test('a write holds up its repository, its worktrees and the folders inside and around it, and no others', async () => {
  const project = createProject(onTestFinished, { 'a/x': '', 'b/x': '' });
  const [first, second, apart] = ['first', 'second', 'sample app 2'].map((name) => `${project.scratch}/${name}`);
  for (const linked of [first, second]) project.git('worktree', 'add', '--detach', linked);
  project.git('init', '--quiet', 'nested');
  project.git('init', '--quiet', apart);
  const other = createProject(onTestFinished).root;
  const pairs = [
    [project.path('a'), project.path('b')],
    [project.path('a'), project.path('nested')],
    [project.root, project.scratch],
    [project.root, first],
    [first, second],
  ];
  for (const [holder, waiter] of [...pairs, ...pairs.map((pair) => pair.toReversed())]) {
    const [queue, begun, hook] = [createWriteQueue(), Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const order: string[] = [];
    const holding = queue(holder, () => (begun.resolve(), hook.promise)).catch(() => {});
    await begun.promise;
    const waiting = queue(waiter, async () => order.push('waiter'));
    // Each looks at the disk, so these outlast the waiter's own look.
    for (let round = 0; round < 10; round++) await queue(other, async () => {});
    if (![holder, waiter].includes(project.scratch)) await queue(apart, async () => {});
    order.push('holder');
    hook.reject(new Error('The hook failed.'));
    await Promise.all([holding, waiting]);
    expect(order, `${holder} and ${waiter}`).toEqual(['holder', 'waiter']);
  }
});
