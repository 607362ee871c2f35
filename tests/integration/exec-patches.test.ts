import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { describeFolder, numberedLines, startExecTask } from '../support/exec-task';
import { createProject, type Files } from '../support/project';

async function approvedTask(files: Files) {
  const project = createProject(onTestFinished, files);
  const task = await startExecTask(project);
  await task.approve();
  return { project, task, patch: (patch: string) => task.tool('apply_patch', { patch }) };
}

test("git's own diff of every kind of change gives the same files", async () => {
  const { project, task, patch } = await approvedTask({
    'crlf é.txt': `\ufeff${numberedLines({}, '\r\n')}`,
    'old/moved.txt': numberedLines(),
    'gone.test.js': "test('a', () => {});",
    'run.sh': 'echo\n',
  });
  project.write('crlf é.txt', `\ufeff${numberedLines({ 1: 'first', 30: 'a\r\nb' }, '\r\n')}`);
  fs.rmSync(project.path('old'), { recursive: true });
  fs.rmSync(project.path('gone.test.js'));
  project.write('new/moved here.txt', numberedLines({ 9: 'moved' }));
  project.write('made.bat', 'one\r\n\r\ntwo');
  project.write('empty', '');
  fs.chmodSync(project.path('run.sh'), 0o777 & ~process.umask());
  project.git('add', '--all');
  expect(await patch(project.git('diff', '--cached', '--find-renames'))).toContain('Edited crlf é.txt at lines 1, 30.');
  expect(describeFolder(task.path('.'))).toEqual(describeFolder(project.root));
  const flagged = (await task.snapshot()).changes.filter(({ testFlag }) => testFlag);
  expect(flagged).toMatchObject([{ path: 'gone.test.js', testFlag: 'deleted' }]);
});

test('a patch changes all of its files or none', async () => {
  const latin1 = Buffer.from('café\none\n', 'latin1');
  const { task, patch } = await approvedTask({ 'a.txt': 'a\n', 'b.js': 'b\nc\n', 'latin1.txt': latin1 });
  fs.symlinkSync('a.txt', task.path('link'));
  const original = describeFolder(task.path('.'));
  const good = '*** Update File: a.txt\n-a\n+A\n*** Add File: new/n\n+n\n';
  const causes = {
    '*** Update File: b.js\n-z\n': 'is not in',
    '*** Update File: latin1.txt\n-one\n': 'another encoding',
    '*** Add File: b.js\n+b\n': 'exists already',
    '*** Add File: ../outside\n+b\n': 'outside the project',
    '*** Add File: .env\n+b\n': 'secrets',
    '*** Update File: link\n*** Move to: other\n': 'is a link',
    '--- b.js\n+++ /dev/null\n@@\n-b\n': 'more lines',
    '*** Delete File: b.js\n*** Add File: b.js\n+// ... existing code ...\n': 'in the place of',
    // Only the write itself finds that a file is in the way.
    '*** Add File: new/n/below\n+b\n': /ENOTDIR|EEXIST/,
  };
  for (const [bad, cause] of Object.entries(causes)) {
    await expect(patch(good + bad)).rejects.toThrow(cause);
    expect(describeFolder(task.path('.'))).toEqual(original);
  }
  await patch(`${good}*** Update File: link\n A\n+again\n`);
  expect([task.read('a.txt'), task.read('new/n')]).toEqual(['A\nagain\n', 'n\n']);
});

test('any subset of hunks is applied as git apply would apply it', async () => {
  const names = ['a.txt', 'b.txt', 'c.txt', 'd.txt'];
  const originals = [
    numberedLines(),
    numberedLines({}, '\r\n'),
    numberedLines().trimEnd(),
    'same\nsame\n\n'.repeat(14),
  ];
  const project = createProject(onTestFinished, Object.fromEntries(names.map((name, at) => [name, originals[at]!])));
  const { worker } = await startExecTask(project);
  const splice = fc.record({
    at: fc.integer({ min: 0, max: 42 }),
    removed: fc.nat(3),
    added: fc.array(fc.constantFrom('new', '', 'same', '-- a', '@@ é', '\\ b'), { maxLength: 3 }),
  });
  const fileEdit = fc.record({ splices: fc.array(splice, { minLength: 2, maxLength: 5 }), flipsEnd: fc.boolean() });
  const four = <Value>(item: fc.Arbitrary<Value>) => fc.array(item, { minLength: 4, maxLength: 4 });
  const choices = fc.array(fc.boolean(), { minLength: 24, maxLength: 24 });

  const property = fc.asyncProperty(four(fileEdit), choices, async (edits, taken) => {
    const task = await startExecTask(project, { worker });
    await task.approve();
    for (const [at, { splices, flipsEnd }] of edits.entries()) {
      const end = at === 1 ? '\r\n' : '\n';
      const lines = originals[at]!.split(end);
      for (const { at: row, removed, added } of splices) lines.splice(row, removed, ...added);
      if (flipsEnd && lines.at(-1) === '') lines.pop();
      else if (flipsEnd) lines.push('');
      fs.writeFileSync(task.path(names[at]!), lines.join(end));
    }
    const { changes, baseTree, tree } = await task.snapshot();
    const hunks = changes.flatMap((change) => change.hunks.map(({ id }) => id)).filter((_, at) => taken[at]);
    fc.pre(hunks.length > 0);
    const subset = changes.map((change) => {
      const [header, ...bodies] = project.git('diff-tree', '-p', baseTree, tree, '--', change.path).split(/^(?=@@ -)/m);
      const kept = bodies.filter((_, at) => hunks.includes(change.hunks[at]!.id));
      // Git searches from the new line number, which the hunks that are left out would put off.
      let shift = 0;
      const renumbered = kept.map((body) => {
        const { oldStart, oldLines, newLines } = change.hunks[bodies.indexOf(body)]!;
        const place = `@@ -${oldStart},${oldLines} +${oldStart + shift},${newLines} @@`;
        shift += newLines - oldLines;
        return body.replace(/^@@ .*? @@/, place);
      });
      return kept.length > 0 ? header + renumbered.join('') : '';
    });
    const patchFile = path.join(project.scratch, 'subset.patch');
    fs.writeFileSync(patchFile, subset.join(''));
    project.git('apply', patchFile);
    const expected = names.map(project.read);
    project.git('checkout', '--', '.');

    await task.apply({ hunks });
    const applied = names.map(project.read);
    project.git('checkout', '--', '.');
    expect(applied).toEqual(expected);
  });
  await fc.assert(property, { seed: 3, numRuns: 10, endOnFailure: true });
});
