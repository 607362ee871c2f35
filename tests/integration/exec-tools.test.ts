import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { describeFolder, numberedLines, startExecTask } from '../support/exec-task';
import { createProject, type Files } from '../support/project';

async function approvedTask(files: Files) {
  const project = createProject(onTestFinished, files);
  const task = await startExecTask(project);
  await task.approve();
  return { project, task };
}

const refusedWith = (code: string, text = '') => ({ code, message: expect.stringContaining(text) });

test('before approval the project can be read, and nothing can be changed or run', async () => {
  const project = createProject(onTestFinished, { 'a.txt': '\ufeffone\r\ntwo\r\n' });
  const original = describeFolder(project.root, []);
  const task = await startExecTask(project);
  expect(await task.tool('read_file', { path: 'a.txt' })).toBe('1\tone\n2\ttwo');
  const attempts = [
    () => task.edit('a.txt', 'one', '1'),
    () => task.tool('create_file', { path: 'b.txt', content: '' }),
    () => task.tool('delete_file', { path: 'a.txt' }),
    () => task.tool('rename_file', { from: 'a.txt', to: 'b.txt' }),
    () => task.tool('restore_file', { path: 'a.txt' }),
    () => task.node(''),
  ];
  for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject({ code: 'PLAN_NOT_APPROVED' });
  expect(describeFolder(project.root, [])).toEqual(original);
});

test('read_file pages through long files and says why it cannot read others', async () => {
  const files = {
    'long.txt': 'x\n'.repeat(5000),
    'wide.txt': `${'y'.repeat(999)}\n`.repeat(100),
    'minified.js': `${'z'.repeat(3_000_000)}\nend`,
    'empty.txt': '',
    'cr.txt': 'a\rb\r',
    'latin1.txt': Buffer.from('café\n', 'latin1'),
    'utf16.txt': Buffer.from('\ufefftext', 'utf16le'),
    'src/a.txt': '',
  };
  const project = createProject(onTestFinished, files, { git: false });
  execFileSync('mkfifo', [project.path('pipe')]);
  const task = await startExecTask(project);
  const read = (path: string, range = {}) => task.tool('read_file', { path, ...range });
  expect(await read('long.txt')).toMatch(/\n2000\tx\n.*startLine 2001\.\]$/);
  expect(await read('long.txt', { startLine: 4999, endLine: 9999 })).toBe('4999\tx\n5000\tx\n[5000 lines in all.]');
  expect(await read('long.txt', { startLine: 7, endLine: 7 })).toBe('7\tx\n[5000 lines in all.]');
  expect(await read('wide.txt')).toMatch(/startLine 60\.\]$/);
  expect(await read('wide.txt', { endLine: 100 })).toMatch(/\n100\ty+$/);
  expect(await read('minified.js')).toMatch(/^1\tz{4999}…\[line cut short\]\n2\tend$/);
  expect(await read('cr.txt')).toBe('1\ta\n2\tb');
  expect(await read('empty.txt')).toBe('[Empty]');
  expect(await read('latin1.txt')).toContain('not UTF-8');
  await expect(read('long.txt', { startLine: 5001 })).rejects.toThrow('the last line is 5000');
  await expect(read('long.txt', { startLine: 2, endLine: 1 })).rejects.toThrow('before startLine');
  const causes = { src: 'is a folder', pipe: 'is a pipe', 'utf16.txt': 'UTF-16', 'nope.txt': 'no file' };
  for (const [file, cause] of Object.entries(causes)) {
    await expect(read(file)).rejects.toMatchObject(refusedWith('INVALID_INPUT', cause));
  }
});

describe('edit_file', () => {
  const edits = [
    ['\ufeffone\r\ntwo\r\n\tthree', 'one\ntwo', 'one\n$& 2', '\ufeffone\r\n$& 2\r\n\tthree'],
    ['\ufeffone\n', '\ufeffone', '\ufeff1', '\ufeff1\n'],
    ['a\nb\n', 'a\r\nb', 'a\r\nnew\r\nb', 'a\nnew\nb\n'],
    ['a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
    ['a\r\nb\nc\r\nd\n', 'a\nb\nc\nd', 'a\nb\nC\nnew\nd', 'a\r\nb\nC\r\nnew\r\nd\n'],
    ['a\nb\r\nc\n', 'b', 'b\nnew', 'a\nb\r\nnew\r\nc\n'],
    ['a\r\nb\r\n', '\nb', '', 'a\r\n'],
    ['a\rb\r', 'a\nb', 'a\nnew\nb', 'a\rnew\rb\r'],
    ['a\nb', 'b\n', 'c\n', 'a\nc'],
    ['😀 é\n', 'é', '  ü ', '😀   ü \n'],
  ] as const;

  test('changes no byte outside the edit, and writes new lines in the local style', async () => {
    const { task } = await approvedTask(Object.fromEntries(edits.map(([content], at) => [`${at}.txt`, content])));
    fs.chmodSync(task.path('0.txt'), 0o750);
    for (const [at, [, oldText, newText, expected]] of edits.entries()) {
      await task.edit(`${at}.txt`, oldText, newText);
      expect(task.read(`${at}.txt`)).toBe(expected);
    }
    expect(fs.statSync(task.path('0.txt')).mode & 0o777).toBe(0o750);
  });

  test('a miss, an ambiguity or another encoding changes nothing and says where to look', async () => {
    const { task } = await approvedTask({
      'a.py': 'def total(items):\r\n\treturn sum(items)\r\n\r\nx = 1\r\nx = 1\r\n# aaa 😀\r\n',
      'latin1.txt': Buffer.from('café one\n', 'latin1'),
    });
    await expect(task.edit('a.py', '    return sum(item)', '')).rejects.toMatchObject({
      detail: expect.stringMatching(/:\n2\t\treturn sum\(items\)$/),
    });
    await expect(task.edit('a.py', '4\tx = 1', '')).rejects.toMatchObject({
      detail: expect.stringContaining('line numbers'),
    });
    await expect(task.edit('a.py', 'x = 1', '')).rejects.toThrow('2 times, at lines 4, 5');
    await expect(task.edit('a.py', 'aa', 'b')).rejects.toThrow('2 times');
    await expect(task.edit('a.py', 'total', 'total')).rejects.toThrow('change nothing');
    await expect(task.edit('a.py', '\ud83d', '')).rejects.toThrow('half of a character');
    await expect(task.edit('latin1.txt', 'one', '1')).rejects.toThrow('not UTF-8');
    expect(await task.changed()).toEqual([]);

    const replaceAll = { path: 'a.py', oldText: 'x = 1\n', newText: 'y\nz\n', replaceAll: true };
    expect(await task.tool('edit_file', replaceAll)).toBe('Edited a.py at lines 4, 5.');
    expect(task.read('a.py')).toContain('\r\n\r\ny\r\nz\r\ny\r\nz\r\n# aaa');
  });

  test('edits of one file that arrive together all land', async () => {
    const { task } = await approvedTask({ 'notes.txt': numberedLines() });
    await Promise.all([1, 2, 3].map((row) => task.edit('notes.txt', `line ${row};`, 'agent')));
    expect(task.read('notes.txt')).toBe(numberedLines({ 1: 'agent', 2: 'agent', 3: 'agent' }));
  });
});

test('paths stay in the worktree, and deleting or renaming a link acts on the link', async () => {
  const project = createProject(onTestFinished, { 'real.txt': 'real\n' });
  const outside = path.join(project.scratch, 'outside');
  fs.mkdirSync(outside);
  fs.writeFileSync(path.join(outside, 'file.txt'), 'outside\n');
  fs.symlinkSync(outside, project.path('away'));
  fs.symlinkSync('real.txt', project.path('alias'));
  const task = await startExecTask(project);
  await task.approve();

  const codes = {
    '../x': 'PATH_OUTSIDE_WORKSPACE',
    '.git': 'PATH_OUTSIDE_WORKSPACE',
    'away/file.txt': 'SYMLINK_ESCAPE_DETECTED',
  };
  for (const [file, code] of Object.entries(codes)) {
    for (const name of ['read_file', 'create_file', 'delete_file', 'restore_file'] as const) {
      await expect(task.tool(name, { path: file, content: '' })).rejects.toMatchObject({ code });
    }
    await expect(task.tool('rename_file', { from: 'real.txt', to: file })).rejects.toMatchObject({ code });
  }
  await expect(task.node('', { cwd: 'away' })).rejects.toMatchObject({ code: 'SYMLINK_ESCAPE_DETECTED' });

  await task.edit('alias', 'real', 'edited');
  await task.tool('rename_file', { from: 'alias', to: 'renamed' });
  await task.tool('delete_file', { path: 'away' });
  expect(await task.changed()).toEqual(['delete away', 'modify real.txt', 'rename renamed']);
  expect(fs.readlinkSync(task.path('renamed'))).toBe('real.txt');
  expect(fs.readFileSync(path.join(outside, 'file.txt'), 'utf8')).toBe('outside\n');
});

test('restore_file undoes an edit, a deletion and a creation', async () => {
  const { task } = await approvedTask({ 'a.txt': 'a\n', 'deep/b.txt': 'b\n', '.gitattributes': 'b.txt eol=crlf\n' });
  const original = describeFolder(task.path('.'));
  await task.edit('a.txt', 'a', 'A');
  await task.tool('rename_file', { from: 'deep/b.txt', to: 'new/c.txt' });
  await expect(task.tool('create_file', { path: 'a.txt', content: '' })).rejects.toThrow('exists already');
  await expect(task.tool('create_file', { path: 'a.txt/x', content: '' })).rejects.toThrow('not a folder');
  await expect(task.tool('rename_file', { from: 'a.txt', to: 'new/c.txt' })).rejects.toThrow('exists already');
  await expect(task.tool('restore_file', { path: 'deep' })).rejects.toThrow('was a folder');
  expect(await task.tool('get_git_status')).toBe('modify a.txt\nrename deep/b.txt -> new/c.txt');
  for (const file of ['a.txt', 'deep/b.txt', 'new/c.txt']) await task.tool('restore_file', { path: file });
  expect(describeFolder(task.path('.'))).toEqual(original);
  expect(await task.changed()).toEqual([]);
});

test('a file at an ignored path joins the change, or is refused with the cause', async () => {
  const project = createProject(onTestFinished, { '.gitignore': 'generated/\nnode_modules/\n' });
  project.write('node_modules/five/index.js', 'five');
  const task = await startExecTask(project);
  await task.approve();
  await task.tool('create_file', { path: 'generated/a.ts', content: 'a\n' });
  await task.crash();
  await expect(task.edit('node_modules/five/index.js', 'five', '6')).rejects.toThrow('installed dependencies');
  await expect(task.tool('create_file', { path: '.env', content: 'A=1' })).rejects.toMatchObject({
    code: 'SENSITIVE_FILE_ACCESS_DENIED',
  });
  expect(await task.changed()).toEqual(['create generated/a.ts']);
  await task.edit('generated/a.ts', 'a', 'b');
  await task.apply();
  expect(project.read('generated/a.ts')).toBe('b\n');
});

test('diffs for the model hide secrets and stay short', async () => {
  const project = createProject(onTestFinished, { '.env': 'PASS=old-plum\n', 'tls.key': 'key-plum\n', 'z.txt': 'a\n' });
  project.write('.env', 'PASS=new-plum\n');
  project.write('.env.local', 'PASS=local-plum\n');
  project.git('mv', 'tls.key', 'tls.txt');
  project.write('lock.json', 'a long generated line\n'.repeat(20_000));
  project.write('z.txt', 'é\n');
  const task = await startExecTask(project);
  await expect(task.tool('read_file', { path: '.env' })).rejects.toMatchObject({
    code: 'SENSITIVE_FILE_ACCESS_DENIED',
  });
  const { changes, ...trees } = await task.snapshot();
  expect(changes.map(({ path }) => path)).toEqual(['.env', 'lock.json', 'tls.txt', 'z.txt']);
  const described = await task.worker.call('describePatch', { scope: task.scope, ...trees });
  expect(await task.tool('get_git_diff')).toBe(described);
  expect(described).not.toContain('plum');
  expect(described).toMatch(/^\[Changed files that are sensitive or hidden from tasks: 2\.\][^]*Cut short[^]*\+é\n$/);
  expect(described.length).toBeLessThan(62_000);
  expect(await task.tool('get_git_diff', { path: 'z.txt' })).toMatch(/^diff --git a\/z.txt[^]*\+é\n$/);
  expect(await task.tool('get_git_diff', { path: 'tls.txt' })).not.toContain('plum');
});

test("a file's sides are artifacts, unless it is binary or too large", async () => {
  const { task } = await approvedTask({ 'a.txt': numberedLines(), 'logo.png': '\0old' });
  await task.tool('rename_file', { from: 'a.txt', to: 'b.txt' });
  await task.edit('b.txt', 'line 3;', 'agent');
  await task.tool('create_file', { path: 'new.txt', content: 'new\n' });
  fs.writeFileSync(task.path('logo.png'), '\0new');
  fs.writeFileSync(task.path('huge.txt'), 'x'.repeat(3_000_000));
  const { changes, ...trees } = await task.snapshot();
  expect(changes.map(({ binary }) => binary)).toEqual([false, false, true, false]);
  const [renamed, huge, logo, created] = await Promise.all(
    changes.map((change) => task.worker.call('writeFileSides', { scope: task.scope, ...trees, change })),
  );
  const contents = [renamed!.before, renamed!.after, created!.after].map((name) =>
    fs.readFileSync(task.artifact(name!), 'utf8'),
  );
  expect(contents).toEqual([numberedLines(), numberedLines({ 3: 'agent' }), 'new\n']);
  expect([huge!.notShown, logo!.notShown, created!.before]).toEqual(['tooLarge', 'binary', null]);
});

test("the git tools leave out what a project's patterns hide, also in a subfolder of the repository", async () => {
  const project = createProject(onTestFinished, { 'app/a.txt': 'a\n', 'app/vault/b.txt': 'b\n', 'app/c.cfg': 'c\n' });
  for (const [file, subject] of Object.entries({ 'app/vault/b.txt': 'Hidden plum', 'app/a.txt': 'Open pear' })) {
    project.write(file, 'second\n');
    project.git('commit', '--all', '--message', subject);
  }
  project.git('mv', 'app/vault/b.txt', 'app/moved.txt');
  for (const file of ['app/a.txt', 'app/c.cfg', 'app/unlisted.md']) project.write(file, `${file} changed\n`);
  const task = await startExecTask(project, { folder: project.path('app') });
  const paths = { readable: ['*.txt', '*.cfg'], writable: [], forbidden: ['/VAULT'], sensitive: ['*.cfg'] };
  task.scope.shown = { paths, maxReadBytes: 1024 };
  expect(await task.tool('get_git_status')).toMatch(/^modify a\.txt\n\[Changed files .*: 3\.\]$/);
  expect(await task.tool('get_git_diff')).not.toMatch(/vault|moved|cfg|unlisted/);
  expect(await task.tool('get_git_log')).toMatch(/^\w+ .*Open pear\n\w+ .*Save$/);

  const past = (revision: string) => task.tool('get_git_diff', { commit: project.git('rev-parse', revision).trim() });
  expect(await past('HEAD')).toMatch(/^diff --git a\/a\.txt[^]*-a\n\+second\n$/);
  expect(await past('HEAD^')).toMatch(/^\[Changed files .*: 1\.\]\n$/);
  expect(await past('HEAD^^')).toContain('oldest commit');
  const stash = project.git('stash', 'create').trim();
  for (const commit of [stash, 'HEAD', '--all', 'abcdef12']) {
    expect(await task.tool('get_git_diff', { commit })).toContain('no such commit');
  }
  project.git('mv', 'app/a.txt', 'app/hidden.cfg');
  project.git('commit', '--message', 'Hide it');
  expect(await past('HEAD^')).toBe('[Changed files that the project no longer has, not shown: 1.]');
});
