import fs from 'node:fs';
import path from 'node:path';
import { readArtifact } from '@shared/api/paging';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { startBench } from '../support/client';
import { numberedLines } from '../support/exec-task';
import { calls, edits, plans, says, stall } from '../support/model-server';

const plan = plans(['*.txt']);
const editLine = (line, text = 'task') => edits('notes.txt', `line ${line};`, text);
const create = (path, more = {}) => calls('create_file', { path, content: 'new\n', ...more });
const paths = ({ changes }) => changes.map(({ path }) => path);
/** Fails on a file that holds "bad", and prints the lines that differ from the original. */
const check =
  "const text = require('fs').readFileSync('notes.txt', 'utf8'); console.log(text.match(/^(?!line).+/gm)?.join()); process.exit(+text.includes('bad'));";

async function taskOnNotes(coder, { notes = numberedLines(), planned = plan, ...options } = {}) {
  const files = { 'notes.txt': notes, 'check.js': check, '.gitignore': 'ignored.txt\n' };
  const bench = await startBench({ files, script: { planner: [planned], coder }, ...options });
  const { client } = bench;
  const task = await client.runTask({ checks: ['node check.js'] });
  const taskId = task.id;
  return {
    ...bench,
    task,
    act: (action, params = {}) => client.call(`tasks.${action}`, { taskId, ...params }),
    drive: async (action, params = {}) => (
      await client.call(`tasks.${action}`, { taskId, ...params }),
      client.settled(taskId)
    ),
    text: async (artifact) =>
      Buffer.concat(await Array.fromAsync(readArtifact(client.peer, taskId, artifact))).toString(),
  };
}

test.each([true, false])('a recheck runs on the accepted hunks and the present files (git: %s)', async (git) => {
  const { task, act, drive, text, project, model } = await taskOnNotes([editLine(3), editLine(35, 'bad')], { git });
  expect(task.verdict).toBe('failed');
  const excluded = { files: [], hunks: [task.changes[0].hunks[1].id] };
  expect(await act('choose', { excluded })).toMatchObject({ excluded, verdict: 'notRun', checks: [{ stale: true }] });

  project.write('notes.txt', numberedLines({ 20: 'mine' }));
  const requests = model.requests.length;
  const rechecked = await drive('recheck');
  expect(rechecked).toMatchObject({ status: 'awaitingPatchApproval', verdict: 'passed', tree: task.tree, error: null });
  expect(await text(rechecked.checks[0].output)).toBe('task,mine\n');
  expect(model.requests).toHaveLength(requests);
  expect(project.read('notes.txt')).toBe(numberedLines({ 20: 'mine' }));

  expect(fs.readFileSync(path.join(task.worktree, 'notes.txt'), 'utf8')).toBe(numberedLines({ 3: 'task', 35: 'bad' }));
  expect((await act('refresh')).tree).toBe(task.tree);
  expect((await act('choose', { excluded: { files: [], hunks: [] } })).verdict).toBe('failed');
  await act('choose', { excluded });
  expect(await act('apply')).toMatchObject({ status: 'completed', excluded, verdict: 'passed' });
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'task', 20: 'mine' }));
});

test('applying a named part records what was left out, and a bad choice changes nothing', async () => {
  const { act } = await taskOnNotes([editLine(3), create('a.txt')]);
  await expect(act('choose', { excluded: { files: ['b.txt'], hunks: [] } })).rejects.toThrow('no file or hunk "b.txt"');
  await expect(act('apply', { files: ['b.txt'] })).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  expect((await act('get')).excluded).toEqual({ files: [], hunks: [] });
  await act('choose', { excluded: { files: ['a.txt', 'notes.txt'], hunks: [] } });
  await expect(act('apply')).rejects.toThrow('Every file');
  expect(await act('apply', { files: ['./a.txt'] })).toMatchObject({
    applied: ['a.txt'],
    excluded: { files: ['notes.txt'] },
    verdict: 'notRun',
  });
});

test("a resolution keeps the file's own style, never overwrites a later save, and can be rolled back and redone", async () => {
  const notes = (changes = {}) => `\ufeff${numberedLines(changes, '\r\n')}`;
  const { act, drive, text, project } = await taskOnNotes([editLine(3), editLine(35), create('a.txt')], {
    notes: notes(),
  });
  project.write('notes.txt', notes({ 3: 'mine' }));
  project.write('a.txt', 'also mine\n');
  expect(await drive('recheck')).toMatchObject({ status: 'awaitingPatchApproval', error: { code: 'PATCH_CONFLICT' } });

  const sides = await act('conflict', { path: 'notes.txt' });
  expect(await Promise.all([sides.base, sides.current, sides.proposed].map(text))).toEqual([
    notes(),
    notes({ 3: 'mine' }),
    notes({ 3: 'task', 35: 'task' }),
  ]);
  expect(await text(sides.merged)).toBe(
    numberedLines({ 3: '<<<<<<< yours\nmine\n=======\ntask\n>>>>>>> task', 35: 'task' }),
  );
  const resolutions = [
    { path: 'notes.txt', currentHash: sides.currentHash, text: numberedLines({ 3: 'both', 35: 'task' }) },
    { path: 'a.txt', currentHash: (await act('conflict', { path: 'a.txt' })).currentHash },
  ];

  project.write('notes.txt', notes({ 3: 'mine', 20: 'saved since' }));
  await expect(act('apply', { resolutions })).rejects.toMatchObject({
    code: 'PATCH_CONFLICT',
    context: { paths: ['notes.txt'] },
  });
  expect(project.read('a.txt')).toBe('also mine\n');
  project.write('notes.txt', notes({ 3: 'mine' }));
  expect((await act('apply', { resolutions })).verdict).toBe('notRun');
  expect([project.read('notes.txt'), project.read('a.txt')]).toEqual([notes({ 3: 'both', 35: 'task' }), 'new\n']);

  const preview = await act('previewRollback');
  expect(preview.files).toMatchObject([{ path: 'a.txt', operation: 'modify' }, { path: 'notes.txt' }]);
  expect(await text(preview.files[0].after)).toBe('also mine\n');
  expect(project.read('a.txt')).toBe('new\n');
  await act('rollback');
  expect([project.read('notes.txt'), project.read('a.txt')]).toEqual([notes({ 3: 'mine' }), 'also mine\n']);

  project.write('notes.txt', notes({ 3: 'mine', 20: 'later' }));
  expect((await act('reapply')).status).toBe('completed');
  expect(project.read('notes.txt')).toBe(notes({ 3: 'both', 20: 'later', 35: 'task' }));
  project.write('a.txt', 'changed again\n');
  expect(await act('previewRollback')).toEqual({ files: [], conflicts: ['a.txt'] });
});

test('an update carries the accepted part onto the present files, has conflicts redone, and can be undone', async () => {
  const coder = [
    editLine(3),
    create('ignored.txt'),
    create('unwanted.txt'),
    says('Done.'),
    edits('notes.txt', 'mine', 'mine and task'),
  ];
  const { task, act, drive, project, model } = await taskOnNotes(coder);
  await act('choose', { excluded: { files: ['unwanted.txt'], hunks: [] } });
  project.write('notes.txt', numberedLines({ 3: 'mine' }));
  const updated = await drive('update');
  expect([updated.verdict, paths(updated)]).toEqual(['passed', ['ignored.txt', 'notes.txt']]);
  expect(model.transcript('coder')).toMatch(/without your change: notes\.txt\.[^]*\+task/);

  const { number } = (await act('checkpoints')).find(({ reason }) => reason === 'beforeUpdate');
  expect(await act('rewind', { checkpoint: number })).toMatchObject({
    tree: task.tree,
    excluded: { files: ['unwanted.txt'] },
  });
  expect((await act('refresh')).changes).toEqual(task.changes);
  await act('rewind', { checkpoint: (await act('checkpoints')).at(-1).number });
  await act('apply');
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'mine and task' }));
});

test('a rewind takes back files and conversation, also from the middle of a turn, and can be undone', async () => {
  const stalled = stall();
  const coder = [editLine(3), says('First turn.'), create('a.txt'), stalled.step, says('Third turn.')];
  const steps = ['notes.txt', 'a.txt'].map((file) => ({
    title: file,
    kind: 'edit',
    expectedFiles: [file],
    expectedCommands: [],
  }));
  const planned = calls('submit_plan', { goal: 'Take notes', steps });
  const { task, act, drive, model, client } = await taskOnNotes(coder, { planned });
  await act('send', { text: 'Add a file.', about: { hunk: task.changes[0].hunks[0].id } });
  await stalled.reached;
  expect(model.transcript('coder')).toMatch(/Rewrite your change in notes\.txt:1-6.*\nAdd a file\./);
  await act('send', { text: 'Never read.' });
  await act('pause');
  fs.writeFileSync(path.join(task.worktree, 'by-hand.txt'), 'mine\n');

  const rewound = await act('rewind', { checkpoint: 1 });
  expect(rewound).toMatchObject({
    status: 'awaitingPatchApproval',
    tree: task.tree,
    verdict: 'passed',
    review: task.review,
    summary: 'First turn.',
    steps: [{ state: 'done' }, { state: 'skipped' }],
  });
  expect(fs.readdirSync(task.worktree).filter((name) => name.endsWith('.txt'))).toEqual(['notes.txt']);
  await drive('send', { text: 'Why this?', about: { path: 'notes.txt', line: 3 } });
  expect(model.transcript('coder')).toMatch(/First turn\.\nA comment on notes\.txt:3.*\nWhy this\?$/);

  const { undo } = (await client.events(task.id)).find(({ type }) => type === 'rewound');
  const undone = await act('rewind', { checkpoint: undo });
  expect(undone.changes.map(({ path, editedByHand }) => [path, editedByHand])).toEqual([
    ['a.txt', undefined],
    ['by-hand.txt', true],
    ['notes.txt', undefined],
  ]);
  expect(fs.readFileSync(path.join(task.worktree, 'by-hand.txt'), 'utf8')).toBe('mine\n');
  await expect(act('rewind', { checkpoint: 99 })).rejects.toThrow('no checkpoint 99');
});

test('each file has its reason and its step, and restoring one tells the coder', async () => {
  const coder = [
    create('./a.txt', { reason: 'For the list.' }),
    calls('rename_file', { from: 'notes.txt', to: 'moved.txt' }),
  ];
  const { task, act, drive, model } = await taskOnNotes(coder);
  expect(task.changes[0]).toMatchObject({ path: 'a.txt', reason: 'For the list.', step: 1 });
  const restored = await act('restore', { path: 'moved.txt' });
  expect([paths(restored), restored.verdict]).toEqual([['a.txt'], 'notRun']);
  expect((await drive('send', { text: 'Go on.' })).verdict).toBe('passed');
  expect(model.transcript('coder')).toContain('I have undone your change to moved.txt');
});

test('a plan says how many files are uncommitted, and its approval can leave them out', async () => {
  const { client, project } = await startBench({
    files: { 'notes.txt': numberedLines() },
    script: { planner: [plan], coder: [editLine(3)] },
  });
  project.write('draft.md', 'Not committed\n');
  const { id: taskId, waitingFor } = await client.runTask({ approvePlan: false });
  expect(waitingFor).toMatchObject({ kind: 'plan', uncommitted: 1 });
  await client.call('tasks.approve', { taskId, base: 'head' });
  const { base, worktree } = await client.settled(taskId);
  expect([base, fs.existsSync(path.join(worktree!, 'draft.md'))]).toEqual(['head', false]);
});

test('a message after an apply continues the conversation, as a change that is rolled back by itself', async () => {
  const { task, act, client, model, project } = await taskOnNotes([
    editLine(3),
    says('First turn.'),
    edits('notes.txt', 'mine', 'second'),
  ]);
  await act('apply');
  project.write('notes.txt', numberedLines({ 3: 'task', 20: 'mine' }));
  const next = await client.settled((await act('send', { text: 'One more thing.' })).id);
  expect(next).toMatchObject({
    status: 'awaitingPatchApproval',
    verdict: 'passed',
    plan: task.plan,
    checkCommands: task.checkCommands,
  });
  expect(model.transcript('coder')).toMatch(/First turn\.\nI have applied your change[^]*One more thing\./);
  expect((await client.events(next.id))[0]).toMatchObject({ continues: task.id });
  await client.call('tasks.apply', { taskId: next.id });
  await act('rollback');
  expect(project.read('notes.txt')).toBe(numberedLines({ 20: 'second' }));
});

test('a rejected hunk is neither quoted for redoing nor applied with its file', async () => {
  const { task, act, drive, model, project } = await taskOnNotes([editLine(3), editLine(35, 'unwanted')]);
  await act('choose', { excluded: { files: [], hunks: [task.changes[0].hunks[1].id] } });
  project.write('notes.txt', numberedLines({ 3: 'mine' }));
  await drive('update');
  expect(model.requests.findLast(({ role }) => role === 'coder')!.body.messages.at(-1)!.content).toMatch(
    /^(?![^]*unwanted)[^]*\+task/,
  );

  await act('rewind', {
    checkpoint: (await act('checkpoints')).find(({ reason }) => reason === 'beforeUpdate').number,
  });
  project.write('notes.txt', numberedLines());
  await act('apply', { files: ['notes.txt'] });
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'task' }));
});

test('a rejected hunk that the coder changes is announced, and is not applied by itself', async () => {
  const coder = [
    editLine(3, 'bad'),
    editLine(35, 'unwanted'),
    says('Done.'),
    says('No idea.'),
    edits('notes.txt', 'bad', 'good'),
    editLine(31),
  ];
  const { client } = await startBench({
    files: { 'notes.txt': numberedLines(), 'check.js': check },
    script: { planner: [plan], coder },
  });
  const { id: taskId, changes } = await client.runTask({ checks: ['node check.js'], apply: true });
  await client.call('tasks.choose', { taskId, excluded: { files: [], hunks: [changes[0].hunks[1].id] } });
  await client.call('tasks.send', { taskId, text: 'Try again.' });
  expect(await client.settled(taskId)).toMatchObject({ status: 'awaitingPatchApproval', verdict: 'passed' });
  expect((await client.events(taskId)).filter(({ notice }) => notice === 'rejectionLapsed')).toHaveLength(1);
});

test.each([
  ['harmless', 'passed'],
  ['bad', 'failed'],
])('a check speaks only for the files that it began on: it writes a %s line', async (word, verdict) => {
  const files = {
    'notes.txt': numberedLines(),
    'made.txt': '',
    'check.js': `const fs = require('fs'); const was = fs.readFileSync('made.txt', 'utf8'); fs.writeFileSync('made.txt', '${word}'); process.exit(+(was === 'bad'));`,
  };
  const { client } = await startBench({ files, script: { planner: [plan], coder: [editLine(3)] } });
  expect((await client.runTask({ checks: ['node check.js'] })).verdict).toBe(verdict);
});

test('a rewind that a crash cut short is finished before the task is shown', async () => {
  const { task, drive, run, json, home } = await taskOnNotes([editLine(3), says('Done.'), create('a.txt')]);
  await drive('send', { text: 'Add a file.' });
  await run(['stop']);
  new Database(path.join(home, 'forgepilot.db')).exec(`UPDATE tasks SET rewinding = '{"to":1,"undo":2}'`).close();
  expect(await json(['show', task.id])).toMatchObject({ tree: task.tree });
  expect(fs.existsSync(path.join(task.worktree, 'a.txt'))).toBe(false);
});

test('naming a renamed file by its old path leaves out the hunks that were rejected in it', async () => {
  const rename = calls('rename_file', { from: 'old.txt', to: 'new.txt' });
  const coder = [edits('old.txt', 'line 3;', 'task'), edits('old.txt', 'line 35;', 'unwanted'), rename];
  const files = { 'old.txt': numberedLines() };
  const { client, json, project } = await startBench({ files, script: { planner: [plan], coder } });
  const { id, changes } = await client.runTask();
  await json(['choose', id, '--reject', changes[0].hunks[1].id]);
  await json(['apply', id, '--file', 'old.txt']);
  expect(project.read('new.txt')).toBe(numberedLines({ 3: 'task' }));
});
