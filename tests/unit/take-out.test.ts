import { expect, test } from 'vitest';
import { takeOut } from '../../workers/exec/in-place/take-out';

test.each([
  ['a line added above', 'a\nb\n', 'a\nT\n', 'a\nU\nT\n', 'a\nU\nb\n'],
  ['a line added below', 'a\nb\n', 'T\nb\n', 'T\nU\nb\n', 'a\nU\nb\n'],
  ['the next line deleted', 'a\r\nb\r\n\xe9', 'T\r\nb\r\n\xe9', 'T\r\n\xe9', 'a\r\n\xe9'],
  ['an edit beside a deletion', 'a\nb\nc\n', 'a\nc\n', 'a\nU\n', 'a\nb\nU\n'],
  ['a line after one that had no end', 'a', 'T\n', 'T\nU\n', 'a\nU\n'],
  ["an edit inside the task's block", 'a\n', 'T\nV\nW\n', 'T\nU\nW\n', 'T\nU\nW\n'],
  ['a deleted line put back', 'a\nb\n', 'a\n', 'a\nb\n', 'a\nb\n'],
])("taking out a task's change keeps %s", (_, before, after, present, expected) => {
  const bytes = (text: string) => Buffer.from(text, 'latin1');
  expect(takeOut(bytes(present), bytes(before), bytes(after))?.toString('latin1')).toBe(expected);
});
