import fs from 'node:fs';
import path from 'node:path';
import { resolveWorkspaceEntry, resolveWorkspacePath, spelledPath } from '@shared/node/workspace-path';
import { expect, onTestFinished, test } from 'vitest';
import { createProject } from '../support/project';

function workspace() {
  const project = createProject(onTestFinished, { 'src/a.js': '', '..odd': '' }, { git: false });
  fs.symlinkSync(project.scratch, project.path('out'));
  fs.symlinkSync('../not-yet.txt', project.path('dangling'));
  fs.symlinkSync('src', project.path('alias'));
  fs.symlinkSync('.git', project.path('meta'));
  fs.symlinkSync('missing/../circle', project.path('circle'));
  fs.symlinkSync('loop', project.path('loop'));
  fs.symlinkSync('..', project.path('src/.git'));
  return project;
}

test.each([
  ['.', '.'],
  ['src/../src/./a.js', 'src/a.js'],
  ['..odd', '..odd'],
  ['alias/new/b.js', 'src/new/b.js'],
  ['src/aux.c', 'src/aux.c'],
  ['a:b.txt', 'a:b.txt'],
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
  ['GIT~1/config', 'PATH_OUTSIDE_WORKSPACE'],
  ['.git::$INDEX_ALLOCATION/config', 'PATH_OUTSIDE_WORKSPACE'],
  ['.g\u200cit/config', 'PATH_OUTSIDE_WORKSPACE'],
  ['a\\.git. \\config', 'PATH_OUTSIDE_WORKSPACE'],
  ['src/.git/src/a.js', 'PATH_OUTSIDE_WORKSPACE'],
  ['C:\\Windows\\win.ini', 'PATH_OUTSIDE_WORKSPACE'],
  ['\\\\server\\share\\a', 'PATH_OUTSIDE_WORKSPACE'],
  ['loop', 'INVALID_INPUT'],
  ['meta/config', 'PATH_OUTSIDE_WORKSPACE'],
  ['out/gitconfig', 'SYMLINK_ESCAPE_DETECTED'],
  ['out/new/file', 'SYMLINK_ESCAPE_DETECTED'],
  ['dangling', 'SYMLINK_ESCAPE_DETECTED'],
  ['circle', 'INVALID_INPUT'],
  ['a\0b', 'INVALID_INPUT'],
])('%j is refused as %s', async (given, code) => {
  await expect(resolveWorkspacePath(workspace().root, given)).rejects.toMatchObject({ code });
});

test('a link is an entry of its own, unless it is named .git', async () => {
  const { root } = workspace();
  expect((await resolveWorkspaceEntry(root, 'out')).relative).toBe('out');
  await expect(resolveWorkspaceEntry(root, 'src/.git')).rejects.toThrow('belongs to git');
});

test.each([
  ['src/NUL', 'device'],
  ['com1.txt', 'device'],
  ['CONOUT$', 'device'],
  ['lpt² .tar.gz/a', 'device'],
  ['.env::$DATA', 'stream'],
  ['.env. ', 'dot or a space'],
  ['C:a.js', 'outside'],
  ['D:\\app\\a.js', 'outside'],
  ['\\Windows', 'outside'],
  ['src\\..\\..\\other', 'outside'],
  ['//server/share/a', 'outside'],
  ['\\\\?\\C:\\app\\a.js', 'outside'],
  ['\\\\.\\pipe\\a', 'outside'],
  ['Git~1\\hooks', 'git'],
])('by the rules of Windows, %j is refused: %s', (given, cause) => {
  expect(() => spelledPath('C:\\app', given, path.win32)).toThrow(cause);
});

test.each(['.', 'c:/APP/src/console.js', 'src\\null.ts'])('by the rules of Windows, %j is inside', (given) => {
  expect(spelledPath('C:\\app', given, path.win32)).toMatch(/^c:\\app/i);
});
