import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Task } from '@shared/domain/task';
import { expect, onTestFinished, test } from 'vitest';
import { describeRemovals, withoutHunks } from '../../cli/acp/diffs';
import { fenced, inlineCode } from '../../cli/acp/markdown';
import { readPrompt } from '../../cli/acp/prompt-content';
import { lastAnswerOf, recipientOf, subjectOf } from '../../cli/acp/routing';
import { describeCall } from '../../cli/acp/tool-calls';
import { createProject } from '../support/project';

test("a repository's text cannot leave its block, or lie out of sight", () => {
  expect(fenced('a\n```\n![](http://x)\u001b')).toBe('````text\na\n```\n![](http://x)\\u001b\n````');
  const command = `run ${'x'.repeat(200)} ${'word '.repeat(30)}end`;
  const rows = fenced(command).split('\n').slice(1, -1);
  expect(Math.max(...rows.map(({ length }) => length))).toBeLessThanOrEqual(82);
  expect(rows.join('').replaceAll(' ', '')).toBe(command.replaceAll(' ', ''));
  expect(inlineCode('a`b\n\u202e')).toBe('`` a`b\\n\\u202e ``');
});

test('a diff shows what would be written: no rejected hunk, and each removal by name', () => {
  const [before, after] = ['a\r\nb\r\nc\r\nd', 'new\r\na\r\nc\r\nD\r\n'];
  const added = { id: '1', oldStart: 0, oldLines: 0, newStart: 1, newLines: 1 };
  const removed = { id: '2', oldStart: 2, oldLines: 1, newStart: 2, newLines: 0 };
  const changed = { id: '3', oldStart: 3, oldLines: 2, newStart: 3, newLines: 2 };
  expect(withoutHunks(before, after, [added, removed, changed])).toBe(before);
  expect(withoutHunks(before, after, [removed])).toBe('new\r\na\r\nb\r\nc\r\nD\r\n');
  expect(withoutHunks(before, after, [added, changed])).toBe('a\r\nc\r\nd');
  expect(
    describeRemovals([
      { path: 'kept', operation: 'modify' },
      { path: 'gone', operation: 'delete' },
      { path: 'new', operation: 'rename', from: 'old' },
    ]),
  ).toBe('Deletes gone\nMoves old to new');
});

test('links are never opened, and embedded files keep their real paths', async () => {
  const project = createProject(onTestFinished, { 'my notes.md': 'x', '.env': 'A=1' }, { git: false });
  fs.symlinkSync('.env', project.path('harmless.txt'));
  const uri = (file: string) => pathToFileURL(project.path(file)).href;
  const prompt = await readPrompt(
    [
      { type: 'resource_link', name: '', uri: `${uri('my notes.md')}#L2-L4` },
      { type: 'text', text: '/explain' },
      { type: 'resource_link', name: '', uri: uri('../gitconfig') },
      { type: 'resource', resource: { uri: project.path('harmless.txt'), text: 'A=1\n' } },
      { type: 'resource', resource: { uri: uri('../gitconfig'), blob: 'AAAA' } },
    ],
    project.root,
  );
  expect(prompt).toEqual({
    text: `/explain @"my notes.md":2-4 ${uri('../gitconfig')} .env gitconfig`,
    references: [{ kind: 'selection', path: '.env', line: 1, endLine: 1, text: 'A=1\n' }],
    attachments: [{ name: 'gitconfig', path: path.join(project.scratch, 'gitconfig'), content: 'AAAA' }],
  });
  await expect(readPrompt([{ type: 'audio', data: '', mimeType: '' }], project.root)).rejects.toThrow('no audio');
});

test('a call has diffs and places only inside the project', () => {
  const task = { id: 't', worktree: null, projectPath: '/app' };
  const patch = '--- a/a.js\n+++ b/a.js\n@@\n one\n-two\n+three\n';
  expect(describeCall(task, { callId: '1', tool: 'apply_patch', subject: 'a.js' }, { patch })).toMatchObject({
    locations: [{ path: '/app/a.js' }],
    content: [{ type: 'diff', oldText: 'one\ntwo\n', newText: 'one\nthree\n' }],
  });
  const outside = describeCall(
    task,
    { callId: '2', tool: 'create_file', subject: '' },
    { path: '../app2/x', content: '' },
  );
  expect(outside).toMatchObject({ locations: [], content: [] });
});

test('a prompt goes to the task that the mode and the conversation mean', () => {
  const task = (id: string, fields: Partial<Task>) =>
    ({ id, mode: 'execute', status: 'completed', actions: ['send'], steps: [], updatedAt: id, ...fields }) as Task;
  const [waiting, applied] = [task('1', { status: 'awaitingPatchApproval' }), task('2', {})];
  const answer = task('3', { mode: 'analyze', summary: 'Because.' });
  const asIs = { hasSwitched: false, hasNewSettings: false };
  expect(recipientOf([waiting, answer], 'execute', asIs)).toBe(waiting);
  expect(lastAnswerOf([waiting, answer], waiting)).toBe('Because.');
  expect(recipientOf([waiting, answer], 'analyze', asIs)).toBe(answer);
  expect(recipientOf([waiting], 'docs', { ...asIs, hasSwitched: true })).toBeNull();
  expect(recipientOf([answer], 'execute', asIs)).toBeNull();
  expect(recipientOf([applied], 'execute', asIs)).toBe(applied);
  expect(recipientOf([applied], 'execute', { ...asIs, hasNewSettings: true })).toBeNull();
  expect(subjectOf([applied, task('4', { status: 'rolledBack' })], { command: 'rollback', argument: '' })).toBe(
    applied,
  );
});
