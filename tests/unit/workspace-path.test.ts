import fs from 'node:fs';
import { resolveWorkspacePath } from '@shared/node/workspace-path';
import { expect, onTestFinished, test } from 'vitest';
import { createProject } from '../support/project';

function workspace() {
  const project = createProject(onTestFinished, { 'src/a.js': '', '..odd': '' }, { git: false });
  fs.symlinkSync(project.scratch, project.path('out'));
  fs.symlinkSync('../not-yet.txt', project.path('dangling'));
  fs.symlinkSync('src', project.path('alias'));
  fs.symlinkSync('.git', project.path('meta'));
  fs.symlinkSync('missing/../circle', project.path('circle'));
  return project;
}

test.each([
  ['.', '.'],
  ['src/../src/./a.js', 'src/a.js'],
  ['..odd', '..odd'],
  ['alias/new/b.js', 'src/new/b.js'],
  ['.github/ci.yml', '.github/ci.yml'],
])('%s is %s', async (given, relative) => {
  const project = workspace();
  expect((await resolveWorkspacePath(project.root, given)).relative).toBe(relative);
  expect((await resolveWorkspacePath(project.root, project.path(given))).relative).toBe(relative);
});

test.each([
  ['../gitconfig', 'PATH_OUTSIDE_WORKSPACE'],
  ['../sample app 2/a.js', 'PATH_OUTSIDE_WORKSPACE'],
  ['.GIT/hooks/pre-commit', 'PATH_OUTSIDE_WORKSPACE'],
  ['meta/config', 'PATH_OUTSIDE_WORKSPACE'],
  ['out/gitconfig', 'SYMLINK_ESCAPE_DETECTED'],
  ['out/new/file', 'SYMLINK_ESCAPE_DETECTED'],
  ['dangling', 'SYMLINK_ESCAPE_DETECTED'],
  ['circle', 'INVALID_INPUT'],
  ['a\0b', 'INVALID_INPUT'],
])('%j is refused as %s', async (given, code) => {
  await expect(resolveWorkspacePath(workspace().root, given)).rejects.toMatchObject({ code });
});
