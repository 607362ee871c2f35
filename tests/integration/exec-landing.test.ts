import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { describeFolder, numberedLines, startExecTask } from '../support/exec-task';
import { createProject, type Files } from '../support/project';

/** Each entry of `changes` is a task's files; null deletes one. */
async function prepare(files: Files, changes: Record<string, string | null>[]) {
  const project = createProject(onTestFinished, files);
  const { scope, worker } = await startExecTask(project);
  const tasks = await Promise.all(changes.map(() => startExecTask(project, { worker })));
  const parts = [];
  for (const [index, task] of tasks.entries()) {
    await task.approve();
    for (const [file, content] of Object.entries(changes[index]!)) {
      fs.rmSync(task.path(file), { recursive: true, force: true });
      if (content === null) continue;
      fs.mkdirSync(path.dirname(task.path(file)), { recursive: true });
      fs.writeFileSync(task.path(file), content);
    }
    const { baseTree, tree } = await task.snapshot();
    parts.push({ scope: task.scope, baseTree, tree });
  }
  async function land() {
    const conflicts = await worker.call('applyLanding', { scope, parts });
    if (conflicts.length === 0)
      await worker.call('journalLandedTasks', { scope, tasks: parts.map((one) => one.scope) });
    return conflicts;
  }
  return { project, tasks, ids: tasks.map((task) => task.scope.taskId), land };
}

test('tasks that share a file and a new folder are rolled back alone, in any order', async () => {
  const { project, tasks, land } = await prepare({ 'notes.txt': numberedLines(), 'old.txt': 'moves\n', spot: 'x' }, [
    { 'notes.txt': numberedLines({ 3: 'first' }), 'new/a.txt': 'a\n', spot: null, 'spot/inside.txt': 'in\n' },
    { 'notes.txt': numberedLines({ 30: 'second' }), 'new/b.txt': 'b\n', 'old.txt': null, 'moved.txt': 'moves\n' },
  ]);
  project.write('notes.txt', numberedLines({ 15: 'mine' }, '\r\n'));
  const original = describeFolder(project.root);
  expect(await land()).toEqual([]);
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'first', 15: 'mine', 30: 'second' }, '\r\n'));
  expect(project.read('spot/inside.txt')).toBe('in\n');

  await tasks[0]!.rollback();
  expect(project.read('notes.txt')).toBe(numberedLines({ 15: 'mine', 30: 'second' }, '\r\n'));
  expect(['new/a.txt', 'new/b.txt', 'old.txt', 'moved.txt'].map(project.exists)).toEqual([false, true, false, true]);
  await tasks[1]!.rollback();
  expect(describeFolder(project.root)).toEqual(original);
});

test('every conflict is found, with whose change is in the way, and nothing is written', async () => {
  const { project, ids, land } = await prepare({ 'notes.txt': numberedLines(), 'mine.txt': 'a\n', 'gone.txt': 'a\n' }, [
    { 'notes.txt': numberedLines({ 3: 'first' }), place: 'a file\n', 'gone.txt': null },
    { 'notes.txt': numberedLines({ 3: 'second' }), 'mine.txt': 'task\n', 'deep/file.txt': 'deep\n' },
    { 'place/file.txt': 'in a folder\n', deep: 'no folder\n', 'gone.txt': 'edited\n' },
  ]);
  project.write('mine.txt', 'mine\n');
  const original = describeFolder(project.root);
  expect(await land()).toEqual([
    { taskId: ids[1], path: 'mine.txt', otherTaskIds: [] },
    { taskId: ids[1], path: 'notes.txt', otherTaskIds: [ids[0]] },
    { taskId: ids[2], path: 'deep', otherTaskIds: [ids[1]] },
    { taskId: ids[2], path: 'gone.txt', otherTaskIds: [ids[0]] },
    { taskId: ids[2], path: 'place/file.txt', otherTaskIds: [ids[0]] },
  ]);
  expect(describeFolder(project.root)).toEqual(original);
});

test("a write that fails takes back the earlier tasks' too", async () => {
  const { project, tasks, land } = await prepare({ 'a.txt': 'a\n', 'z/b.txt': 'b\n' }, [
    { 'a.txt': 'A\n' },
    { 'z/b.txt': 'B\n' },
  ]);
  // Permissions do not stop root, and this stops anyone.
  project.write('z/.forgepilot-write.tmp/obstacle', '');
  const original = describeFolder(project.root);
  await expect(land()).rejects.toThrow();
  expect(describeFolder(project.root)).toEqual(original);
  expect(await tasks[0]!.recover()).toEqual({ state: 'untouched', paths: [] });
});

test('an edit that two tasks both made belongs to the first', async () => {
  const { project, tasks, land } = await prepare({ 'notes.txt': numberedLines() }, [
    { 'notes.txt': numberedLines({ 3: 'both' }), 'new.txt': 'both\n' },
    { 'notes.txt': numberedLines({ 3: 'both', 30: 'second' }), 'new.txt': 'both\n' },
  ]);
  expect(await land()).toEqual([]);
  await tasks[1]!.rollback();
  expect(['notes.txt', 'new.txt'].map(project.read)).toEqual([numberedLines({ 3: 'both' }), 'both\n']);
  await tasks[0]!.rollback();
  expect(project.git('status', '--porcelain')).toBe('');
});

test('a task whose journal holds a write that was taken back can be landed and rolled back', async () => {
  const { project, tasks, land } = await prepare({ 'old.txt': 'old\n' }, [{ 'a.txt': 'a\n' }, { 'b.txt': 'b\n' }]);
  // As a crash leaves it while a refused cherry-pick is being undone.
  await tasks[0]!.apply();
  await tasks[0]!.rollback();
  await land();
  await tasks[0]!.rollback();
  expect(['a.txt', 'b.txt'].filter(project.exists)).toEqual(['b.txt']);
});
