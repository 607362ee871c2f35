import fs from 'node:fs';
import path from 'node:path';
import { allPages } from '@shared/api/file-paging';
import { patternMatcher } from '@shared/domain/path-rules';
import { noPatterns } from '@shared/domain/shown-paths';
import type { BrowseScope } from '@shared/workers/exec-files';
import { expect, it, onTestFinished } from 'vitest';
import { changedLines } from '../../renderer/features/code/changed-lines';
import { groupByFolder, patternOf, visibleRows } from '../../renderer/features/code/tree-rows';
import { showInFileManager } from '../../workers/exec/browsing/file-manager';
import { listFolder } from '../../workers/exec/browsing/folders';
import { baseText, blame, listUncommitted } from '../../workers/exec/browsing/history';
import { openFile } from '../../workers/exec/browsing/open';
import { paged } from '../../workers/exec/browsing/pages';
import { readRows } from '../../workers/exec/browsing/rows';
import { saveFile } from '../../workers/exec/browsing/save';
import { createProject, type Files } from '../support/project';

function browse(files: Files, { git = false, folder = '' } = {}) {
  const project = createProject(onTestFinished, files, { git });
  const root = path.join(project.root, folder);
  const scope: BrowseScope = { root, projectPath: root, env: project.env, patterns: noPatterns, task: null };
  async function edit(file: string, change: (text: string) => string) {
    const { text, form } = await openFile(scope, file, true);
    return saveFile(scope, file, form!.hash, change(text));
  }
  return { project, scope, edit };
}

const hex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex');

it.each([
  ['utf-8', 'CRLF', 'efbbbf c3a9 0d0a', 'é\n', 'efbbbf c3a9 0d0a 78 0d0a'],
  ['utf-8', 'mixed', '61 0a 62 0d0a', 'a\nb\n', '61 0a 62 0d0a 78 0d0a'],
  ['utf-8', 'LF', '', '', '78 0a'],
  ['utf-16le', 'CRLF', 'fffe 2d4e 0d00 0a00', '中\n', 'fffe 2d4e 0d00 0a00 7800 0d00 0a00'],
  ['utf-16be', 'LF', 'feff 4e2d 000a', '中\n', 'feff 4e2d 000a 0078 000a'],
  ['gb18030', 'LF', 'd6d0 cec4 0a', '中文\n', 'd6d0 cec4 0a 78 0a'],
  ['windows-1252', 'CR', '66 fc 72 80 0d', 'für€\n', '66 fc 72 80 0d 78 0d'],
])('keeps %s with %s line ends through a save', async (encoding, lineEnds, before, text, after) => {
  const { project, scope, edit } = browse({ 'a.txt': hex(before) });
  fs.chmodSync(project.path('a.txt'), 0o750);
  expect(await openFile(scope, 'a.txt', false)).toMatchObject({ text, form: { encoding, lineEnds }, lock: null });
  await edit('a.txt', (old) => `${old}x\n`);
  expect(fs.readFileSync(project.path('a.txt'))).toEqual(hex(after));
  expect(fs.statSync(project.path('a.txt')).mode & 0o777).toBe(0o750);
  expect(fs.readdirSync(project.root)).toEqual(['a.txt']);
});

it('writes nothing over an outside change, a protected file, or bytes that it could not keep', async () => {
  const files = { 'a.txt': 'one\n', 'locked.txt': 'x', 'latin.txt': hex('66 fc 72 0a'), 'odd.txt': hex('81 20') };
  const { project, scope, edit } = browse(files);
  const { form } = await openFile(scope, 'a.txt', false);
  project.write('a.txt', 'two\n');
  fs.chmodSync(project.path('locked.txt'), 0o444);
  await expect(saveFile(scope, 'a.txt', form!.hash, 'mine')).rejects.toMatchObject({ code: 'PATCH_CONFLICT' });
  await expect(edit('locked.txt', () => 'y')).rejects.toThrow('write-protected');
  await expect(edit('latin.txt', (old) => `${old}中`)).rejects.toThrow('has no "中" (line 2)');
  await expect(edit('odd.txt', (old) => old)).rejects.toThrow('encoding');
  expect([project.read('a.txt'), project.read('locked.txt')]).toEqual(['two\n', 'x']);
  expect(fs.readFileSync(project.path('latin.txt'))).toEqual(files['latin.txt']);
});

it('follows a link only inside the project, and masks what it leads to', async () => {
  const env = '# old=hunter1\nTOKEN=hunter2\nKEY="line\nhunter3=x"\n';
  const { project, scope, edit } = browse({ '.env': env, 'a.txt': 'a', 'closed/b.txt': 'b' }, { git: true });
  fs.writeFileSync(path.join(project.scratch, 'outside'), 'o');
  const links = { out: '../outside', config: '.git/config', harmless: '.env', alias: 'a.txt', door: 'closed' };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, project.path(name));

  await expect(saveFile(scope, 'out', '', '')).rejects.toMatchObject({ code: 'SYMLINK_ESCAPE_DETECTED' });
  for (const file of ['config', '.git/config', '../outside'])
    await expect(openFile(scope, file, true)).rejects.toMatchObject({ code: 'PATH_OUTSIDE_WORKSPACE' });
  const masked = await openFile(scope, 'harmless', false);
  expect(masked).toMatchObject({ kind: 'masked', form: null, text: expect.stringContaining('TOKEN=••') });
  expect(masked.text).not.toContain('hunter');
  expect(await baseText(scope, '.env')).toBeNull();
  await expect(readRows(scope, 'harmless', {})).rejects.toMatchObject({ code: 'SENSITIVE_FILE_ACCESS_DENIED' });

  await edit('alias', () => 'through');
  expect([project.read('a.txt'), fs.readlinkSync(project.path('alias'))]).toEqual(['through', 'a.txt']);
  const closed = { ...scope, patterns: { ...noPatterns, forbidden: ['closed/'] } };
  await expect(openFile(closed, 'door/b.txt', false)).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED' });
  expect((await listFolder(closed, '.')).map((entry) => entry.path)).not.toContain('closed');
});

it('lists, marks and blames a project that lies inside its repository', async () => {
  const files = {
    'app/f10.ts': '',
    'app/f2.ts': 'a\nb\nc\n',
    'app/kept.log': '',
    'app/z/中 文.md': '',
    'other.txt': '',
  };
  const { project, scope } = browse(files, { git: true, folder: 'app' });
  const later = { '.gitignore': '*.log\nout/\n', 'app/new.log': '', 'app/out/x': '', 'app/f2.ts': 'a\nB\nc\n' };
  for (const [file, text] of Object.entries({ ...later, 'app/:new': '' })) project.write(file, text);
  fs.rmSync(project.path('app/z/中 文.md'));

  const listed = (await listFolder(scope, '.')).map(({ path, ignored }) => path + (ignored ? ' ignored' : ''));
  expect(listed).toEqual(['out ignored', 'z', ':new', 'f2.ts', 'f10.ts', 'kept.log', 'new.log ignored']);
  expect(await listUncommitted(scope)).toEqual([
    { path: 'f2.ts', mark: 'modified' },
    { path: 'z/中 文.md', mark: 'deleted' },
    { path: ':new', mark: 'untracked' },
  ]);
  expect(await baseText(scope, 'f2.ts')).toBe('a\nb\nc\n');
  const blamed = (await blame(scope, 'f2.ts')).map(({ line, commit }) => [line, commit?.author]);
  expect(blamed).toEqual([
    [1, 'Tester'],
    [2, undefined],
    [3, 'Tester'],
  ]);
  expect(await blame(scope, ':new')).toEqual([]);
});

it('needs no repository', async () => {
  const { scope } = browse({ 'a.txt': 'a' });
  const answers = [listFolder(scope, '.'), listUncommitted(scope), baseText(scope, 'a.txt'), blame(scope, 'a.txt')];
  expect(await Promise.all(answers)).toEqual([[{ path: 'a.txt', kind: 'file' }], [], null, []]);
});

it('gives every character of a large file in rows, and a binary one in hexadecimal', async () => {
  const lines = Array.from({ length: 9000 }, (_, index) => `${index + 1} ${'汉é'.repeat(index % 120)}`);
  const { scope } = browse({ 'big.log': lines.join('\r\n'), 'data.bin': hex('00 41 ff') });
  expect((await openFile(scope, 'big.log', false)).kind).toBe('large');
  let text = '';
  for (let row = 0, total = 1; row < total;) {
    const page = await readRows(scope, 'big.log', { row });
    text += page.rows.map(({ label, text }) => (label ? `\n${text}` : text)).join('');
    [row, total] = [row + page.rows.length, page.total];
  }
  expect(text === `\n${lines.join('\n')}`).toBe(true);
  expect((await readRows(scope, 'big.log', { line: 7201 })).rows).toContainEqual({ label: '7201', text: '7201 ' });
  expect((await readRows(scope, 'data.bin', {})).rows[0]?.text).toMatch(/^00 41 ff +\.A\.$/);
});

it('pages a list once, 64 KB at a time', async () => {
  const items = Array.from({ length: 20_000 }, (_, index) => `文件 ${index}`);
  const sizes: number[] = [];
  const read = await allPages(async (cursor) => {
    const page = await paged(cursor, async () => items);
    sizes.push(Buffer.byteLength(JSON.stringify(page)));
    return page;
  });
  expect(read).toEqual(items);
  expect(Math.max(...sizes)).toBeLessThan(64 * 1024);
  await expect(paged('unknown', async () => items)).rejects.toThrow('expired');
});

it('starts the file manager only where there is a desktop', async () => {
  const { project } = browse({ 'a.txt': '' });
  for (const name of ['xdg-open', 'open'])
    fs.writeFileSync(path.join(project.scratch, name), '#!/bin/sh\n', { mode: 0o755 });
  const [file, env] = [project.path('a.txt'), { PATH: project.scratch, DISPLAY: ':test' }];
  expect(await showInFileManager(file, env)).toEqual({ path: file, opened: true });
  expect(await showInFileManager(file, { ...env, SSH_CONNECTION: 'test' })).toEqual({ path: file, opened: false });
  await expect(showInFileManager(project.path('gone'), env)).rejects.toThrow('does not exist');
});

it.each([
  ['a b c', 'a b c', ''],
  ['a c', 'a b b c', 'added 2-3'],
  ['a b c', 'a c', 'removed 2-2'],
  ['a b c d e f', 'A b d e x f', 'modified 1-1, removed 3-3, added 5-5'],
])('marks the lines that lead from "%s" to "%s"', (before, after, expected) => {
  const marks = changedLines(before.replaceAll(' ', '\n'), after.replaceAll(' ', '\n'));
  expect(marks.map(({ kind, line, endLine }) => `${kind} ${line}-${endLine}`).join(', ')).toBe(expected);
});

it('puts filtered files under their folders, and forbids one file and no other', () => {
  const folders = groupByFolder(['a.ts', 'b/c/d.ts', 'b/e.ts'].map((path) => ({ path, kind: 'file' })));
  const rows = visibleRows(folders, (folder) => folder !== 'b/c').map(({ path, depth }) => `${depth} ${path}`);
  expect(rows).toEqual(['0 b', '1 b/c', '1 b/e.ts', '0 a.ts']);
  const matches = patternMatcher([patternOf({ path: 'pages/[id].ts', kind: 'file' })]);
  expect(['pages/[id].ts', 'pages/i.ts', 'x/pages/[id].ts'].map(matches)).toEqual([true, false, false]);
});
