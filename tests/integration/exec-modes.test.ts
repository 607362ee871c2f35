import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import type { ReviewTarget } from '@shared/workers/exec-modes';
import { startExecTask } from '../support/exec-task';
import { createProject } from '../support/project';

const numbered = (count: number, word = 'line') =>
  Array.from({ length: count }, (_, at) => `${word} ${at + 1}\n`).join('');
const asPatch = (content: string | Buffer) => ({
  patch: { name: 'a.patch', content: Buffer.from(content).toString('base64') },
});

async function reviewer(project: ReturnType<typeof createProject>, folder?: string) {
  const task = await startExecTask(project, { folder });
  const { scope, worker } = task;
  async function review(target: ReviewTarget) {
    const { isDetached } = await worker.call('prepareReview', { scope, target });
    const { changes, ...trees } = await worker.call('reviewedChange', { scope });
    return { isDetached, trees, changes, paths: changes.map(({ path }) => path) };
  }
  return { ...task, review };
}

test('citations are checked against the files, and what only looks like one is left alone', async () => {
  const project = createProject(onTestFinished, {
    'src/a.js': '\uFEFFone\r\n\r\nthree\r\n',
    'my docs/read me.md': 'Hello\n',
    Makefile: 'all:\n',
    '.env': 'KEY=value\n',
    'logo.png': new Uint8Array([0, 1, 2]),
  });
  project.write('../outside.js', 'outside\n');
  const { scope, worker } = await startExecTask(project);
  const text = [
    'See `src/a.js:1`, (./src/a.js:1-3), src/a.js:3:7 and `src/a.js:1` again. 见src/a.js#L3处。',
    '`my docs/read me.md:1` and Makefile:1 exist.',
    'src/a.js:2, src/a.js:4, src/a.js:0, src/b.js:1, ../outside.js:1, .env:1 and logo.png:1 do not hold.',
    'At 12:30, localhost:3000, example.com:8080, 127.0.0.1:80, node:24 and https://a.test/x.js:9 are no citations.',
    '```\nat run (lib/trace.js:9)\n```',
  ].join('\n');
  const citations = await worker.call('checkCitations', { scope, text });
  expect(citations.map(({ path, line, problem, excerpt }) => `${path}:${line} ${problem ?? excerpt}`)).toEqual([
    'src/a.js:1 one',
    'src/a.js:1 one',
    'src/a.js:3 three',
    'my docs/read me.md:1 Hello',
    'Makefile:1 all:',
    'src/a.js:2 blankLine',
    'src/a.js:4 noLine',
    'src/a.js:0 noLine',
    'src/b.js:1 noFile',
    '../outside.js:1 noFile',
    '.env:1 notShown',
    'logo.png:1 notShown',
  ]);
});

test('a commit or a range is reviewed, and read, as it was', async () => {
  const project = createProject(onTestFinished, { 'a.txt': 'first\n' });
  project.git('switch', '--quiet', '--create', 'side');
  project.write('a.txt', 'second\n');
  project.commit();
  project.git('switch', '--quiet', 'main');
  project.write('b.txt', 'other\n');
  project.commit();
  const { review, tool } = await reviewer(project);

  expect((await review({ revision: 'HEAD~1' })).changes).toMatchObject([{ path: 'a.txt', operation: 'create' }]);
  expect((await review({ revision: 'main..side' })).paths).toEqual(['a.txt', 'b.txt']);
  expect((await review({ revision: '...side' })).paths).toEqual(['a.txt']);
  expect(await tool('read_file', { path: 'a.txt' })).toBe('1\tsecond');
  expect(await tool('get_git_diff')).toContain('+second');
  await expect(tool('read_file', { path: 'b.txt' })).rejects.toThrow('leaves no file');
  for (const revision of ['nowhere', 'main..nowhere', '--output=made', 'HEAD:a.txt'])
    await expect(review({ revision })).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  expect(project.git('status', '--porcelain')).toBe('');
});

test('a patch is reviewed whether it is still to be applied, applied, or of other files', async () => {
  const project = createProject(onTestFinished, { 'app/a.txt': numbered(20) });
  const { review, tool } = await reviewer(project, project.path('app'));
  project.write('app/a.txt', numbered(20).replace('line 10', 'ten'));
  const patch = project.git('diff');
  const whole = { isDetached: false, changes: [{ path: 'a.txt', additions: 1, deletions: 1 }] };

  expect(await review(asPatch(patch))).toMatchObject(whole);
  project.commit();
  const onWindows = `\uFEFF${patch.replaceAll('\n', '\r\n')}`;
  for (const variant of [onWindows, Buffer.from(onWindows, 'utf16le'), patch.replaceAll('/app/', '/').trimEnd()])
    expect(await review(asPatch(variant))).toMatchObject(whole);
  expect(await tool('read_file', { path: 'a.txt', startLine: 20 })).toContain('20\tline 20');

  const foreign = await review(asPatch('--- lib/x.c\n+++ lib/x.c\n@@ -40,2 +40,2 @@\n keep\n-old\n+new\n'));
  expect(foreign).toMatchObject({ isDetached: true, changes: [{ path: 'lib/x.c', additions: 1, deletions: 1 }] });
  expect(await tool('get_git_diff')).toMatch(/@@ -38,4 \+38,4 @@[^]*-old\n\+new/);
  for (const bad of [
    '',
    'Hello',
    '--- a/x\n+++ b/x\n@@ -1,5 +1,5 @@\n-a\nb\n',
    '--- a/x\n+++ b/x\n@@ -999999999 +999999999 @@\n-a\n+b\n',
  ])
    await expect(review(asPatch(bad))).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  expect(project.git('status', '--porcelain')).toBe('');
});

test('a patch cannot show a sensitive file under another name', async () => {
  const project = createProject(onTestFinished, { '.env': 'KEY=1\n', 'a.txt': 'a\n' });
  const { review } = await reviewer(project);
  const copy = (from: string, to: string) =>
    `diff --git a/${from} b/${to}\nsimilarity index 100%\ncopy from ${from}\ncopy to ${to}\n`;
  const edit = 'diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-KEY=1\n+KEY=2\n';
  await expect(review(asPatch(copy('.env', 'notes.txt') + copy('a.txt', 'b.txt')))).rejects.toThrow(
    '".env" to "notes.txt"',
  );
  expect((await review(asPatch(edit + copy('a.txt', 'b.txt')))).paths).toEqual(['.env', 'b.txt']);
});

test('the parts of a large change hold each of its lines, or name the file that they leave out', async () => {
  const project = createProject(onTestFinished, { 'keep.txt': '' });
  for (const [file, content] of Object.entries({ 'a.lock': numbered(900), 'b.js': 'small\n', '.env': 'KEY=1\n' }))
    project.write(file, content);
  project.commit();
  const { review, scope, worker } = await reviewer(project);
  const { trees } = await review({ revision: 'HEAD' });
  const describe = (maxParts: number, part = 0) =>
    worker.call('describePart', { scope, ...trees, partLength: 4000, maxParts, part });

  const parts = await Promise.all([0, 1, 2, 3].map((part) => describe(20, part)));
  expect(parts[0]).toMatchObject({ count: 4, notShown: ['.env'], text: expect.stringContaining('+small') });
  const text = parts.map((part) => part.text).join('');
  expect(text.match(/^\+line \d+$/gm)).toHaveLength(900);
  expect(text).toMatch(/goes on, at its line (\d+)\.\]\n\+line \1\n/);
  expect(text).not.toContain('KEY');
  for (const maxParts of [1, 2]) expect((await describe(maxParts)).notShown).toEqual(['a.lock', '.env']);
});

test('a suggested patch is kept only if it fits, and is then one that git applies', async () => {
  const project = createProject(onTestFinished, { 'my file.txt': 'one\r\ntwo\r\nthree', '.env': 'KEY=1\n' });
  const { review, scope, worker } = await reviewer(project);
  const { trees } = await review({ revision: 'HEAD' });
  const fixes = [
    { path: 'my file.txt', patch: '```diff\n@@ -70,1 +70,9 @@\n-two\n+2\n```' },
    { path: 'my file.txt', patch: '-four\n+4' },
    { path: '.env', patch: '-KEY=1\n+KEY=2' },
    { path: '../x', patch: '-a\n+b' },
    { path: 'my file.txt', patch: 'Use a digit.' },
  ];
  const [fitting, ...others] = await worker.call('checkFixes', { scope, tree: trees.tree, fixes });
  expect(others).toEqual(
    [/Hunk 1/, /sensitive/, /outside/, /changes nothing/].map((cause) => ({
      patchProblem: expect.stringMatching(cause),
    })),
  );
  execFileSync('git', ['apply', '--whitespace=nowarn'], {
    cwd: project.root,
    env: project.env,
    input: (fitting as { patch: string }).patch,
  });
  expect(project.read('my file.txt')).toBe('one\r\n2\r\nthree');
});
