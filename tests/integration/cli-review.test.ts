import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { numberedLines } from '../support/exec-task';
import { calls, edits, plans, says } from '../support/model-server';
import { greeter } from '../support/project';
import { createWorkbench } from '../support/workbench';

const patch = `--- a/greet.js
+++ b/greet.js
@@
-exports.greet = (name) => 'Goodbye, ' + name;
+exports.greet = (name) => 'Hello, ' + name;
--- a/my notes.txt
+++ b/my notes.txt
@@
-line 3;
+early
@@
-line 30;
+late
`;

async function plannedTask() {
  const files = { ...greeter, 'my notes.txt': numberedLines({}, '\r\n') };
  const coder = [
    calls('apply_patch', { patch, reason: 'Be polite' }),
    says('Done.'),
    edits('my notes.txt', 'late', 'later'),
    says('Reworded.'),
  ];
  const review = { summary: 'Fine.', findings: [], manualChecks: ['Greet someone'] };
  const script = { planner: [plans(['greet.js', 'my notes.txt'])], coder, reviewer: [calls('submit_review', review)] };
  const bench = await createWorkbench(onTestFinished, { files, script });
  bench.project.write('draft.txt', 'uncommitted\n');
  const { stdout } = await bench.run(['run', 'Greet politely']);
  return { bench, id: /approve (\w+) --base head/.exec(stdout)![1]! };
}

test('a change is chosen from, rechecked, revised, restored and rewound', async () => {
  const { bench, id } = await plannedTask();
  const { changes, worktree } = await bench.json(['approve', id, '--base', 'head']);
  expect(fs.existsSync(path.join(worktree, 'draft.txt'))).toBe(false);
  const [early, late] = changes[1].hunks.map((hunk: { id: string }) => hunk.id);

  const chosen = await bench.json(['choose', id, '--reject', './my notes.txt', '--accept', late]);
  expect(chosen).toMatchObject({ excluded: { files: [], hunks: [early] }, verdict: 'notRun' });
  expect((await bench.json(['choose', id, '--reject', 'nope'])).error.code).toBe('INVALID_INPUT');
  fs.appendFileSync(path.join(worktree, 'greet.js'), '// mine\n');
  expect((await bench.run(['show', id])).stdout).toMatch(
    /greet.js.*edited by hand\n.*Be polite[^]*partly rejected[^]*line 1, rejected[^]*forgepilot recheck/,
  );
  expect(await bench.json(['recheck', id])).toMatchObject({ exit: 3, verdict: 'passed' });

  await bench.json(['send', id, 'Reword it', '--at', 'my notes.txt:30']);
  expect((await bench.json(['diff', id])).patch).toContain('+later');
  const restored = await bench.json(['restore', id, 'my notes.txt']);
  expect(restored.changes).toHaveLength(1);
  expect((await bench.json(['rewind', id, String(restored.undo)])).changes).toHaveLength(2);
  expect((await bench.run(['rewind', id, '1'])).stdout).toContain(`rewind ${id} ${restored.undo + 2}`);
  expect((await bench.run(['checkpoints', id])).stdout).toMatch(/^1 .*2 files +Done\.[^]*before a rewind/m);
  expect((await bench.run(['events', id])).stdout).toMatch(/my notes.txt:30: Reword it[^]*to checkpoint 1;/);
});

test('a resolution never overwrites a later save, and its rollback is previewed and undone', async () => {
  const { bench, id } = await plannedTask();
  const { project } = bench;
  expect((await bench.run(['approve', id])).stdout).toMatch(/Check by hand\n.*Greet someone/);
  project.write('my notes.txt', numberedLines({ 3: 'mine' }, '\r\n'));
  expect((await bench.run(['apply', id])).stderr).toMatch(/conflict \w+ 'my notes.txt'[^]*--reject[^]*update/);

  const file = path.join(project.scratch, 'a=b.txt');
  const resolve = (hash: string) => bench.json(['apply', id, '--resolved', `my notes.txt=${file}`, '--against', hash]);
  const shown = await bench.run(['conflict', id, 'my notes.txt']);
  const seenHash = /--against (\w+)/.exec(shown.stderr)![1]!;
  const resolved = numberedLines({ 3: 'both', 30: 'late' });
  const refused = { 'marker on line 3': shown.stdout, 'not UTF-8': Buffer.from(resolved, 'utf16le') };
  for (const [cause, content] of Object.entries(refused)) {
    fs.writeFileSync(file, content);
    expect((await resolve(seenHash)).error.message).toContain(cause);
  }
  expect((await bench.json(['apply', id, '--theirs', 'my notes.txt'])).exit).toBe(2);

  fs.writeFileSync(file, `\ufeff${resolved}`);
  const saved = numberedLines({ 3: 'saved later' }, '\r\n');
  project.write('my notes.txt', saved);
  expect((await resolve(seenHash)).error.code).toBe('PATCH_CONFLICT');
  const { text, currentHash } = await bench.json(['conflict', id, 'my notes.txt', '--side', 'current']);
  expect(text).toBe(saved);
  expect((await resolve(currentHash)).status).toBe('completed');

  const preview = await bench.json(['rollback', id, '--preview']);
  expect(preview.files[1].diff).toContain('-both\r\n+saved later');
  await bench.json(['rollback', id, '--yes']);
  expect(project.read('my notes.txt')).toBe(saved);
  await bench.json(['reapply', id]);
  expect(project.read('my notes.txt')).toBe(resolved.replaceAll('\n', '\r\n'));
});

test('a task is updated from the checkout, and one hunk is rewritten', async () => {
  const { bench, id } = await plannedTask();
  await bench.json(['approve', id]);
  bench.project.write('my notes.txt', numberedLines({ 15: 'mine' }, '\r\n'));
  const { exit, worktree, changes } = await bench.json(['update', id]);
  expect(exit).toBe(3);
  expect(fs.readFileSync(path.join(worktree, 'my notes.txt'), 'utf8')).toMatch(/early[^]*mine/);
  await bench.json(['send', id, 'Reword it', '--hunk', changes[1].hunks[1].id]);
  expect(bench.model.transcript('coder')).toMatch(/my notes\.txt.*Reword it/s);
});
