import type { Message } from '@shared/domain/conversation';
import { expect, test } from 'vitest';
import { clearedOutput } from '../../workers/agent/context-window';
import { carriedBy } from '../../workers/agent/providers/carried';

const step = (name: string, args: object, text: string, isError = false): Message[] => [
  { kind: 'assistant', text: '', calls: [{ id: 'c', name, arguments: JSON.stringify(args) }] },
  { kind: 'tool', callId: 'c', name, text, isError },
];

test('a request carries the files whose content is still in it, the newest first', () => {
  const diff = 'diff --git a/a b.js b/a b.js\n+diff --git a/no b/no\ndiff --git a/old b/newer\nrename to newer\n';
  expect(
    carriedBy([
      ...step('read_file', { path: './src/read.js' }, '1\tone'),
      ...step('read_file', { path: 'cleared.js' }, clearedOutput),
      ...step('read_file', { path: '.env' }, 'TOOL_NOT_ALLOWED: No.', true),
      ...step('edit_file', { path: 'refused.js' }, 'TOOL_NOT_ALLOWED: No.', true),
      ...step('edit_file', { path: 'missed.js' }, 'INVALID_INPUT: The nearest:\n3\tthree', true),
      ...step('apply_patch', { patch: '--- a/patched.js\n+++ b/patched.js\n@@\n-a\n+b\n' }, 'Done.'),
      ...step('list_directory', { path: 'src' }, 'src/named.js'),
      ...step('search_text', { query: 'x' }, 'found.js:4:x at 10:30:00\n[Cut after 80 lines]'),
      ...step('get_git_diff', {}, diff),
      ...step('run_command', {}, clearedOutput),
      ...step('run_command', {}, 'COMMAND_NOT_ALLOWED: No.', true),
    ]),
  ).toEqual({
    files: ['a b.js', 'newer', 'found.js', 'patched.js', 'missed.js', 'src/read.js'],
    commandOutput: false,
  });
  expect(carriedBy([{ kind: 'user', clearable: true, text: 'These checks failed.' }]).commandOutput).toBe(true);
});
