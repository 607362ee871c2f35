import { expect, onTestFinished, test } from 'vitest';
import { describeHead } from '../../workers/exec/git/checkout';
import { readLog } from '../../workers/exec/git/log';
import { readStatus } from '../../workers/exec/git/status';
import { gitScope } from '../support/git-scope';
import { createProject } from '../support/project';

test('tells a folder without git, an unborn branch and a detached HEAD apart', async () => {
  const project = createProject(onTestFinished, { 'a.txt': 'a\n' }, { git: false });
  const scope = gitScope(project);
  expect(await readStatus(scope, {})).toMatchObject({ state: 'none', files: [], next: null });
  expect(await readLog(scope, {})).toEqual({ commits: [], next: null });
  project.git('init', '--quiet');
  expect(await readStatus(scope, {})).toMatchObject({ state: 'unborn', branch: 'main', counts: { untracked: 1 } });
  expect((await readLog(scope, {})).commits).toEqual([]);
  project.commit();
  project.git('checkout', '--detach');
  const commit = project.git('rev-parse', 'HEAD').trim();
  expect(await describeHead(scope)).toEqual({ state: 'detached', branch: null, commit, operation: null });
});

test('pages the files and the commits of a subfolder, whatever their names', async () => {
  const project = createProject(onTestFinished, {
    'app/old name.txt': 'same\n',
    'other.txt': '1',
    '.gitignore': 'out\n',
  });
  project.git('tag', 'v1,x');
  project.write('other.txt', '2');
  project.commit();
  project.git('mv', 'app/old name.txt', 'app/新 名.txt');
  project.write('app/-n\nx', 'new');
  project.write('other.txt', '3');
  project.write('out/built.js', '');
  project.git('add', 'other.txt');
  const scope = gitScope(project, { projectPath: project.path('app') });

  const first = await readStatus(scope, { limit: 1 });
  expect(first).toMatchObject({ prefix: 'app/', counts: { files: 2, staged: 1, untracked: 1, stagedOutside: 1 } });
  expect(first.files).toEqual([{ path: '新 名.txt', from: 'old name.txt', staged: 'renamed', unstaged: null }]);
  expect(await readStatus(scope, { cursor: first.next ?? '' })).toMatchObject({
    files: [{ path: '-n\nx' }],
    next: null,
  });
  expect((await readLog(scope, {})).commits).toMatchObject([
    { author: 'Tester', refs: [{ kind: 'tag', name: 'v1,x' }] },
  ]);
  expect((await describeHead(gitScope(project, { projectPath: project.path('out') }))).state).toBe('none');

  const newest = await readLog(gitScope(project), { limit: 1 });
  project.commit();
  const older = await readLog(gitScope(project), { cursor: newest.next ?? '' });
  expect(older.commits.map(({ id }) => id)).toEqual(newest.commits[0]?.parents);
});
