import fs from 'node:fs';
import path from 'node:path';
import { allPages } from '@shared/api/git-paging';
import { expect, onTestFinished, test } from 'vitest';
import { gitHandlers as git } from '../../workers/exec/git/handlers';
import { addOrigin, commitFile, gitScope, trustedGitScope } from '../support/git-scope';
import { createProject, type TestProject } from '../support/project';

const request = { message: '-x is a subject\n\n# This stays.\nSo does this.', runsHooks: true, signsOff: false };

function writeProgram(project: TestProject, file: string, body: string): string {
  project.write(file, `#!/bin/sh\n${body}\n`);
  fs.chmodSync(project.path(file), 0o755);
  return `"${project.path(file)}"`;
}

test('stages, unstages and commits from the first commit on', async () => {
  const project = createProject(
    onTestFinished,
    { '-a.txt': 'a\n', '*.txt': 'star\n', '.env': 'KEY=1' },
    { git: false },
  );
  const scope = gitScope(project);
  const staged = () => project.git('diff', '--cached', '--name-status');
  await git.gitInit({ scope });
  await git.gitStage({ scope, paths: ['*.txt'] });
  expect(staged()).toBe('A\t*.txt\n');
  await git.gitUnstage({ scope });
  await expect(git.gitCommit({ scope, ...request })).rejects.toMatchObject({ context: { reason: 'nothingStaged' } });
  expect(await git.gitStage({ scope })).toEqual({ leftOut: ['.env'] });
  const { commit } = await git.gitCommit({ scope, ...request, signsOff: true });
  expect(await git.gitShow({ scope, commit: commit.id })).toMatchObject({
    subject: '-x is a subject',
    author: 'Tester',
    body: '# This stays.\nSo does this.\n\nSigned-off-by: Tester <tester@example.com>',
    files: [{ path: '*.txt', change: 'added', additions: 1 }, { path: '-a.txt' }],
  });

  fs.renameSync(project.path('-a.txt'), project.path('b.txt'));
  project.write('image.bin', new Uint8Array([0, 1]));
  await git.gitStage({ scope });
  await git.gitUnstage({ scope, paths: ['b.txt'] });
  expect(staged()).toBe('A\timage.bin\n');
  await expect(git.gitStage({ scope, paths: ['absent'] })).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  await git.gitStage({ scope });
  await git.gitCommit({ scope, ...request });
  expect((await git.gitShow({ scope, commit: 'HEAD' })).files).toEqual([
    { path: 'b.txt', from: '-a.txt', change: 'renamed', additions: 0, deletions: 0 },
    { path: 'image.bin', change: 'added', additions: null, deletions: null },
  ]);
});

test("a repository's programs run only once it is trusted to run commands", async () => {
  const project = createProject(onTestFinished, { 'a.txt': 'a\n', '.gitattributes': '*.txt filter=own diff=own\n' });
  const trace = path.join(project.scratch, 'ran');
  const program = writeProgram(project, '.git/program', `touch "${trace}"; cat`);
  for (const hook of ['post-index-change', 'reference-transaction', 'post-checkout'])
    writeProgram(project, `.git/hooks/${hook}`, `touch "${trace}"`);
  writeProgram(project, '.git/hooks/pre-commit', 'echo "lint says no${GIT_LITERAL_PATHSPECS}" >&2; exit 1');
  for (const key of ['core.fsmonitor', 'filter.own.clean', 'diff.own.textconv', 'diff.external'])
    project.git('config', key, program);
  project.write('a.txt', 'b\n');
  const scope = gitScope(project);

  expect((await git.gitStatus({ scope })).counts.unstaged).toBe(1);
  expect(await git.gitDiff({ scope, of: 'unstaged', path: 'a.txt' })).toMatchObject({ before: 'a\n', after: 'b\n' });
  await Promise.all([git.gitShow({ scope, commit: 'HEAD' }), git.gitRefs({ scope }), git.gitLog({ scope })]);
  await expect(git.gitStage({ scope })).rejects.toMatchObject({ code: 'PROJECT_NOT_TRUSTED' });
  project.git('config', '--unset', 'filter.own.clean');
  await git.gitStage({ scope });
  await git.gitStagedFacts({ scope });
  expect((await git.gitCommit({ scope, ...request })).skipped).toEqual(['hooks']);
  await git.gitCreateBranch({ scope, name: 'other', from: 'HEAD~', switch: true });
  expect(fs.existsSync(trace)).toBe(false);

  project.git('config', '--unset', 'core.fsmonitor');
  const trusted = trustedGitScope(project);
  project.write('a.txt', 'c\n');
  await git.gitStage({ scope: trusted });
  await expect(git.gitCommit({ scope: trusted, ...request })).rejects.toThrow(/lint says no$/);
  expect((await git.gitCommit({ scope: trusted, ...request, runsHooks: false })).skipped).toEqual(['hooks']);
});

test('a diff comes in pages, in any encoding, and from nowhere outside the project', async () => {
  const long = '长😀\n'.repeat(6000);
  const project = createProject(onTestFinished, {
    'long.txt': long,
    'wide.txt': Buffer.from('\ufeff宽\r\n', 'utf16le'),
  });
  const scope = gitScope(project);
  project.write('long.txt', `x${long}`);
  project.write('big.txt', 'x'.repeat(3_000_000));
  fs.symlinkSync(project.scratch, project.path('link'));
  const diff = async (file: string) => git.gitDiff({ scope, of: 'unstaged', path: file });

  const pages = await allPages(await diff('long.txt'), async (cursor) => git.gitDiffPage({ scope, cursor }));
  expect([pages.length, pages.map(({ before }) => before).join(''), pages.map(({ after }) => after).join('')]).toEqual([
    3,
    long,
    `x${long}`,
  ]);
  expect((await diff('wide.txt')).after).toBe('宽\r\n');
  expect((await diff('big.txt')).notShown).toBe('tooLarge');
  expect((await diff('link')).after).toBe(project.scratch);
  expect((await diff('link/gitconfig')).after).toBeNull();
  await expect(diff('../gitconfig')).rejects.toMatchObject({ code: 'PATH_OUTSIDE_WORKSPACE' });
  await expect(diff('.git/config')).rejects.toMatchObject({ code: 'INVALID_INPUT' });
});

test('what a model is shown of a staged change holds no sensitive file', async () => {
  const project = createProject(onTestFinished, {
    'app/.env': 'A=renamed-secret\n',
    'app/conf/id_rsa': 'nested-secret\n',
    'top.txt': '',
  });
  const scope = gitScope(project, { projectPath: project.path('app') });
  project.git('mv', 'app/.env', 'app/settings.txt');
  project.git('rm', '--quiet', '-r', 'app/conf');
  project.write('app/conf', 'now a file\n');
  project.write('app/lock.json', 'line\n'.repeat(20_000));
  project.write('app/z.js', 'visible();\n');
  project.write('top.txt', 'outside');
  project.git('add', '--all');

  const { diff, quoted, withheld } = await git.gitStagedFacts({ scope });
  expect([quoted, withheld]).toEqual([['conf', 'lock.json', 'z.js'], 2]);
  expect(diff).toContain('+visible();');
  expect(diff).toContain('+now a file');
  expect(diff).not.toMatch(/secret|outside/);
  await expect(git.gitCommit({ scope, ...request })).rejects.toMatchObject({ context: { reason: 'stagedOutside' } });
});

test('a switch overwrites no ignored file, follows a remote branch and keeps commits made on no branch', async () => {
  const project = createProject(onTestFinished, { '.gitignore': '.env\n' });
  const scope = gitScope(project);
  addOrigin(project);
  project.git('switch', '--quiet', '--detach');
  const loose = commitFile(project, '.env', 'theirs');
  expect((await git.gitSwitch({ scope, name: 'main' })).kept).toMatchObject([{ commit: loose }]);
  project.git('push', '--quiet', 'origin', `${loose}:refs/heads/fix/a`);
  project.write('.env', 'mine');
  await expect(git.gitSwitch({ scope, name: 'origin/fix/a' })).rejects.toThrow('.env');
  expect(project.read('.env')).toBe('mine');
  fs.rmSync(project.path('.env'));
  await git.gitSwitch({ scope, name: 'origin/fix/a' });

  project.git('worktree', 'add', '--quiet', path.join(project.scratch, 'second'), 'main');
  const { items } = await git.gitRefs({ scope });
  expect(items.find(({ current }) => current)).toMatchObject({
    name: 'fix/a',
    upstream: 'origin/fix/a',
    commit: loose,
  });
  expect((await git.gitWorktrees({ scope, ownFolder: path.join(project.scratch, 'data') })).items).toMatchObject([
    { owner: 'project', branch: 'fix/a' },
    { owner: 'user', branch: 'main', missing: false },
  ]);
});
