import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { listAllAssets, readAsset } from '@shared/api/asset-paging';
import { expect, test } from 'vitest';
import { calculator } from '../support/calculator';
import { connectClient, startBench } from '../support/client';
import { calls, edits, plans } from '../support/model-server';

const SECRET = 'hunter2-9f8e7d6c5b4a3921';

test("a task's assets leave masked, and none that apply or rollback needs can be deleted", async () => {
  const bench = await startBench({
    files: { ...calculator, 'server.key': 'old\n', '.env': `API_TOKEN=${SECRET}\n` },
    script: {
      planner: [calls('ask_user', { questions: [{ text: 'Round it?' }] }), plans(['math.js'])],
      coder: [edits('math.js', '/ 3;', `/ 2; // ${SECRET}`)],
    },
  });
  const { client, project, run, json } = bench;
  const attachments = [{ name: 'notes.txt', content: btoa('Halves are exact.') }];
  const { id: taskId } = await client.runTask({ goal: `Halve, with ${SECRET}`, attachments });
  await client.call('tasks.answer', { taskId, answers: ['Never'] });
  const { worktree } = await client.settled(taskId);
  fs.writeFileSync(path.join(worktree!, 'server.key'), 'short-lived\n');
  await client.call('tasks.refresh', { taskId });

  const kept = async () =>
    Object.fromEntries((await listAllAssets(client.peer, taskId)).map(({ name, keptFor }) => [name, keptFor]));
  const read = async (name: string, words?: Record<string, string>) => {
    await client.call('assets.prepare', { taskId, name, words });
    return text(readAsset(client.peer, taskId, name));
  };
  const remove = (name: string) => client.call('assets.delete', { taskId, name });
  expect(await kept()).toMatchObject({
    ...{ 'plan.md': 'apply', 'answers.md': 'apply', 'change.patch': 'apply', 'tests.md': 'apply' },
    ...{ 'attachment-1.txt': 'apply', 'report.md': null, 'broker.log': 'shared', 'output-1.log': null },
  });
  await expect(remove('change.patch')).rejects.toMatchObject({ context: { keptFor: 'apply' } });
  await expect(remove('journal.json')).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  await expect(read('../journal.json')).rejects.toMatchObject({ code: 'INVALID_INPUT' });

  for (const name of ['task.md', ...Object.keys(await kept())])
    expect(await read(name), name).not.toMatch(new RegExp(`${SECRET}|short-lived`));
  expect(await read('change.patch')).toMatch(/^# Left out.*server\.key[^]*\+exports\.half.*\[redacted\]/);
  expect(await read('answers.md', { 'asset.answers': '问答' })).toContain('## 问答\n\n### Round it?\n\n> Never');
  expect((await run(['assets', 'markdown', taskId])).stdout).toMatch(
    /^# Halve[^]*## Plan[^]*## Test report[^]*2 passed[^]*## Conversation[^]*edit_file[^]*```diff/,
  );
  const exported = await json(['assets', 'export', taskId, 'attachment-1.txt', '-o', path.join(project.scratch, 'n')]);
  expect(fs.readFileSync(exported.path, 'utf8')).toBe('Halves are exact.');

  const { rows, totals } = await json(['timeline', taskId, '--kind', 'tool', '--grep', 'MATH.JS', '--details']);
  expect(rows).toMatchObject([{ name: 'edit_file', status: 'done', files: ['math.js'] }]);
  expect(rows[0].input).toContain('newText: / 2; // [redacted]');
  expect(totals.tokens.map(({ purpose }: { purpose: string }) => purpose)).toEqual(['planner', 'coder', 'reviewer']);

  await client.call('tasks.apply', { taskId, files: ['math.js'] });
  const viewer = await connectClient(bench, { FORGEPILOT_ROLE: 'viewer' });
  const stranger = await connectClient(bench, { FORGEPILOT_TENANT: 'other' });
  await expect(viewer.call('assets.delete', { taskId, name: 'plan.md' })).rejects.toMatchObject({
    code: 'TOOL_NOT_ALLOWED',
  });
  await expect(stranger.call('timeline.logs', { taskId })).rejects.toMatchObject({ code: 'TASK_NOT_FOUND' });

  for (const [name, keptFor] of Object.entries(await kept())) if (!keptFor) await remove(name);
  expect(await kept()).toEqual({ 'change.patch': 'rollback', 'broker.log': 'shared' });
  const files = fs.readdirSync(path.join(bench.home, 'tasks', taskId), { recursive: true }).join(' ');
  expect(files).not.toMatch(/output-|attachment-|\.md|_run-/);
  expect(await read('task.md')).not.toContain('## Plan');
  expect(await client.call('tasks.rollback', { taskId })).toMatchObject({ status: 'rolledBack', attachments: [] });
  expect(project.read('math.js')).toBe(calculator['math.js']);
  expect(await kept()).toMatchObject({ 'change.patch': 'reapply', 'report.md': null });

  const checks = ['node --version', 'node --test'];
  const { projectId } = await client.call('tasks.get', { taskId });
  const first = await client.settled((await client.call('checks.run', { projectId, checks })).id);
  const failures = await client.settled((await client.call('checks.rerunFailed', { taskId: first.id })).id);
  expect(failures).toMatchObject({ failuresOf: first.id, checkCommands: ['node --test'] });
  expect(await json(['checks', 'show'])).toMatchObject({ taskId: failures.id, failuresOf: first.id });
  expect((await client.call('reports.get', { taskId: failures.id })).remaining).toContainEqual({
    kind: 'failuresOnly',
    subject: '',
  });
  const all = await json(['checks', 'rerun', failures.id, '--all']);
  expect(all).toMatchObject({ exit: 1, checkCommands: checks, checks: [{ passed: true }, { part: null }] });
  expect(all.failuresOf).toBeUndefined();
});
