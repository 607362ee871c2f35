import fs from 'node:fs';
import path from 'node:path';
import type { ToolsOf } from '@shared/tools';
import { expect, onTestFinished, test, vi } from 'vitest';
import { indexerOn } from '../support/indexer';
import { createProject, type Files } from '../support/project';

async function setUp(files: Files, git = false) {
  const { project, indexer } = await indexerOn(files, { git });
  const tool = (name: ToolsOf<'indexer'>, args: object, scope = {}) =>
    indexer.call('runTool', { scope: indexer.scope(scope), name, args });
  const search = (query: string, args = {}, scope = {}) => tool('search_text', { query, ...args }, scope);
  const pathsOf = async (args = {}, scope = {}) =>
    [...(await search('needle', args, scope)).matchAll(/^(.*):1:needle$/gm)].map(([, file]) => file);
  return { project, tool, search, pathsOf };
}

const needles = (...paths: string[]) => Object.fromEntries(paths.map((file) => [file, 'needle\n']));

test.each([true, false])(
  'hidden files count; ignored files, links and untracked dependencies do not (git: %s)',
  async (git) => {
    const { project, pathsOf } = await setUp(
      {
        ...needles('.config/a.js', 'src/vendor/b.js', 'gen/c.js', 'd.log', 'x/node_modules/e/i.js', 'vendor/f.js'),
        '.gitignore': '\ufeffgen/\r\n*.log\r\n',
        'image.bin': '\0needle\n',
      },
      git,
    );
    fs.writeFileSync(path.join(project.scratch, 'outside.js'), 'needle\n');
    fs.symlinkSync(path.join(project.scratch, 'outside.js'), project.path('link.js'));
    fs.symlinkSync(project.scratch, project.path('linked'));
    if (git) project.write('.git/note', 'needle\n');
    project.write('x/node_modules/e/untracked.js', 'needle\n');
    const tracked = git ? ['vendor/f.js', 'x/node_modules/e/i.js'] : [];
    for (const glob of [undefined, '*', '**', '*.js']) {
      expect(await pathsOf({ glob })).toEqual(['.config/a.js', 'src/vendor/b.js', ...tracked]);
    }
  },
);

test("ignore files count from the top of the project's own repository, and not from above it", async () => {
  const { project, pathsOf } = await setUp(
    { ...needles('app/a.js', 'app/gen/b.js'), '.gitignore': '/app/gen\n' },
    true,
  );
  const worktree = path.join(project.scratch, 'data', 'worktree');
  project.git('worktree', 'add', '--quiet', worktree);
  fs.cpSync(project.path('app/gen'), path.join(worktree, 'app/gen'), { recursive: true });
  fs.cpSync(project.path('app'), path.join(project.scratch, 'plain'), { recursive: true });
  project.git('init', '--quiet', project.scratch);
  for (const name of ['.gitignore', '.ignore']) fs.writeFileSync(path.join(project.scratch, name), '*\n');

  expect(await pathsOf({}, { root: worktree })).toEqual(['app/a.js']);
  expect(await pathsOf({}, { root: path.join(worktree, 'app') })).toEqual(['a.js']);
  expect(await pathsOf({}, { root: path.join(project.scratch, 'plain') })).toEqual(['a.js', 'gen/b.js']);
});

test('a search reveals nothing about sensitive files, whatever the glob', async () => {
  const { search, tool } = await setUp(needles('.env', 'deep/.ENV.local', 'tls/server.key', '.aws/config'));
  const nothing = await search('absent');
  for (const glob of [undefined, '.env', '**/.env*', '*.key', '!*.js', '.aws/**']) {
    expect(await search('needle', { glob })).toBe(nothing);
  }
  expect(await tool('find_references', { symbol: 'needle' })).toBe(nothing);
});

test('a glob is read as an ignore file would read it', async () => {
  const { pathsOf } = await setUp(needles('a.js', 'src/a.js', 'src/deep/b.ts', 'lib/src/c.py'));
  expect(await pathsOf({ glob: '*.{js,py}' })).toEqual(['a.js', 'lib/src/c.py', 'src/a.js']);
  expect(await pathsOf({ glob: 'src/**' })).toEqual(['src/a.js', 'src/deep/b.ts']);
  expect(await pathsOf({ glob: './src/' })).toEqual(['src/a.js', 'src/deep/b.ts']);
  expect(await pathsOf({ glob: '/a.js' })).toEqual(['a.js']);
  expect(await pathsOf({ glob: '!src' })).toEqual(['a.js']);
  expect(await pathsOf({ glob: '.' })).toHaveLength(4);
  expect(await pathsOf({ glob: '[!a].*' })).toEqual(['lib/src/c.py', 'src/deep/b.ts']);
  await expect(pathsOf({ glob: '*.{js' })).rejects.toThrow('without its partner');
});

test('queries and file names are data', async () => {
  const { search, tool } = await setUp({
    '-': 'run --files => a.b\r\n',
    '--json': 'aXb Total totals\n',
    '文 件:1.txt': Buffer.from('\ufeff你好\r\n', 'utf16le'),
  });
  for (const query of ['--files', '=> a', 'a.b']) expect(await search(query)).toBe('-:1:run --files => a.b');
  expect(await search('a.b$', { regex: true })).toBe('-:1:run --files => a.b');
  expect(await search('TOTAL', { ignoreCase: true })).toBe('--json:1:aXb Total totals');
  expect(await search('你好')).toBe('文 件:1.txt:1:你好');
  expect(await tool('find_references', { symbol: 'total' })).toMatch(/^No matches/);
  expect(await tool('find_references', { symbol: 'Total' })).toBe('--json:1:aXb Total totals');
});

test('a query that cannot be searched for is refused with its cause', async () => {
  const { search } = await setUp(needles('a.js', 'a'.repeat(100)));
  const refused = (cause: RegExp) => ({ code: 'INVALID_INPUT', message: expect.stringMatching(cause) });
  await expect(search('call(', { regex: true })).rejects.toMatchObject(refused(/expression: unclosed group\.$/));
  await expect(search('a(?=b)', { regex: true })).rejects.toMatchObject(refused(/look-around/));
  await expect(search('needle', { glob: `${'*a'.repeat(12)}b` })).rejects.toMatchObject(refused(/takes too long/));
  await expect(search('two\nlines')).rejects.toMatchObject(refused(/line break/));
  await expect(search('a\0')).rejects.toMatchObject(refused(/NUL/));
  await expect(search('a'.repeat(200_000))).rejects.toMatchObject(refused(/at most 2000/));
});

test('results are bounded and in order, and say when they are cut', async () => {
  const names = Array.from({ length: 400 }, (_, index) => `many/${1000 + index}.js`);
  const { search, pathsOf, tool } = await setUp({
    ...needles(...names),
    'bundle.js': `${'pin '.repeat(500_000)}\n`,
    'keys.js': `a='${'x'.repeat(90)}',bolt,b='${'y'.repeat(300)}'`,
    'exact.txt': 'nail\n'.repeat(80),
    'over.txt': 'screw\n'.repeat(81),
  });
  expect(await pathsOf()).toEqual(names.slice(0, 80));
  expect(await search('needle')).toMatch(/\[Cut after 80 lines, in the order/);
  expect(await search('bolt')).toBe("keys.js:1:',bolt,b=' [part of a long line]");
  expect(await search('nail')).not.toContain('Cut');
  expect(await search('screw')).toMatch(/over.txt:80:screw\n\[Cut/);
  expect(await search('pin')).toMatch(/^bundle.js:1:(pin ){50} \[.*long line\]$/);
  expect(await tool('list_directory', { path: 'many' })).toMatch(/1299.js\n\[Cut after 300 of 400 entries/);
});

test("neither unreadable files, a broken ignore file nor the user's ripgrep settings disturb a search", async () => {
  const settings = createProject(onTestFinished, { rc: '--invert-match\n' }, { git: false });
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('RIPGREP_CONFIG_PATH', settings.path('rc'));
  const { project, pathsOf } = await setUp({ ...needles('a.js'), 'locked.js': 'other\n', '.gitignore': '{a\n' });
  fs.chmodSync(project.path('locked.js'), 0);
  expect(await pathsOf()).toEqual(['a.js']);
});

test('a listing shows folders first, and refuses what is not a folder of the project', async () => {
  const { project, tool } = await setUp(needles('a.js', 'src/b.js', 'src/deep/c.js', 'src2/d.js', 'node_modules/e.js'));
  fs.symlinkSync(project.scratch, project.path('out'));
  const list = (folder?: string) => tool('list_directory', { path: folder });
  expect(await list()).toBe('src/ (2 files)\nsrc2/ (1 file)\na.js');
  expect(await list('./src/')).toBe('src/deep/ (1 file)\nsrc/b.js');
  expect(await list('node_modules')).toMatch(/ignored/);
  await expect(list('a.js')).rejects.toMatchObject({
    code: 'INVALID_INPUT',
    detail: expect.stringMatching(/read_file/),
  });
  await expect(list('gone')).rejects.toMatchObject({ code: 'INVALID_INPUT', message: 'There is no folder "gone".' });
  await expect(list('..')).rejects.toMatchObject({ code: 'PATH_OUTSIDE_WORKSPACE' });
  await expect(list('out')).rejects.toMatchObject({ code: 'SYMLINK_ESCAPE_DETECTED' });
});

test('a missing ripgrep and a missing project are told apart', async () => {
  const { project, search, tool } = await setUp({});
  expect(await tool('get_project_summary', {})).toMatch(/^Files: 0\nLanguages: none found/);
  await expect(search('a', {}, { ripgrepPath: project.path('rg') })).rejects.toMatchObject({
    code: 'PROCESS_START_FAILED',
    detail: expect.stringContaining('ripgrepPath'),
  });
  await expect(search('a', {}, { root: project.path('gone') })).rejects.toMatchObject({ code: 'PROJECT_NOT_FOUND' });
});
