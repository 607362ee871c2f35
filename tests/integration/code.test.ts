import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { edits, plans, says, stall } from '../support/model-server';
import { greeter, textOfAllFiles } from '../support/project';

it("a save in a worktree joins the task's change, and is refused wherever an apply would leave it out", async () => {
  const held = stall(says('Done.'));
  const bench = await startBench({
    files: { ...greeter, 'notes.md': 'old\n', '.gitignore': 'out/\n' },
    script: { planner: [plans(['greet.js'])], coder: [edits('greet.js', 'Goodbye', 'Hello'), held.step] },
    env: { SSH_CONNECTION: 'test' },
  });
  const { client, project, json, run } = bench;
  const { call } = client;
  const taskId = await client.create();
  const { projectId } = await call('tasks.get', { taskId });
  async function save(file: string, text: string, where: { taskId?: string } = { taskId }, caller = client) {
    const { form } = await call('files.open', { projectId, ...where, path: file });
    return caller.call('files.save', { projectId, ...where, path: file, hash: form!.hash, text });
  }
  const refusedFor = (lock: string) => ({ context: { lock } });

  await held.reached;
  await expect(save('notes.md', 'early')).rejects.toMatchObject(refusedFor('taskRuns'));
  held.release();
  const { worktree, verdict } = await client.settled(taskId);
  expect(verdict).toBe('passed');

  fs.mkdirSync(path.join(worktree!, 'out'));
  fs.writeFileSync(path.join(worktree!, 'out/built.js'), '');
  await expect(save('out/built.js', 'x')).rejects.toMatchObject(refusedFor('notInChange'));
  await call('tasks.choose', { taskId, excluded: { files: ['greet.js'], hunks: [] } });
  await expect(save('greet.js', 'x')).rejects.toMatchObject(refusedFor('rejected'));
  await call('tasks.choose', { taskId, excluded: { files: [], hunks: [] } });

  await save('notes.md', 'by my own hand\n');
  const edited = await call('tasks.get', { taskId });
  expect(edited.changes.at(-1)).toMatchObject({ path: 'notes.md', editedByHand: true });
  expect([edited.verdict, project.read('notes.md')]).toEqual(['notRun', 'old\n']);
  expect(await call('files.base', { projectId, taskId, path: 'notes.md' })).toEqual({ text: 'old\n', next: null });
  const listed = await json(['code', 'list', '--task', taskId, '--name', '*.md']);
  expect(listed.entries).toMatchObject([{ path: 'notes.md', git: 'modified' }]);
  expect((await run(['code', 'blame', 'greet.js', '--task', taskId])).stdout).toContain('not committed');
  await call('tasks.apply', { taskId });
  expect(project.read('notes.md')).toBe('by my own hand\n');

  project.write('.env', 'TOKEN=hunter2\n');
  expect((await run(['code', 'show', '.env'])).stdout).toBe('TOKEN=••••••••\n');
  expect((await run(['code', 'show', '.env', '--unmask'])).stdout).toBe('TOKEN=hunter2\n');
  expect((await run(['code', 'list'])).stdout).toMatch(/^\? +\.env +sensitive[^]*^M +notes\.md$/m);
  fs.utimesSync(project.path('check.js'), 0, 0);
  await call('index.update', { projectId, rebuild: true });
  const recent = await call('files.filter', { projectId, folder: '.', name: '*.JS', withinMinutes: 600 });
  expect(recent.items).toEqual([{ path: 'greet.js', kind: 'file' }]);
  expect(await call('files.reveal', { projectId, path: '.' })).toEqual({ path: project.root, opened: false });

  const viewer = await connectClient(bench, { FORGEPILOT_ROLE: 'viewer' });
  const denied = { code: 'TOOL_NOT_ALLOWED' };
  await expect(save('notes.md', 'x', {}, viewer)).rejects.toMatchObject(denied);
  await expect(viewer.call('files.openUnmasked', { projectId, path: '.env' })).rejects.toMatchObject(denied);
  await call('projects.trust', { projectId, level: 'read-only' });
  await expect(save('notes.md', 'x', {})).rejects.toMatchObject({ code: 'PROJECT_NOT_TRUSTED' });

  const log = textOfAllFiles(path.join(bench.home, 'audit'));
  for (const method of ['files.save', 'files.openUnmasked']) expect(log).toContain(method);
  expect(log).not.toMatch(/by my own hand|hunter2/);
});
