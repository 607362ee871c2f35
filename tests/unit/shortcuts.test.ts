import { expect, test } from 'vitest';
import { belongsToFocus, keysOf } from '../../renderer/features/commands/keys';
import { findCommands } from '../../renderer/features/commands/matching';

const none = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };

test.each([
  ['a letter', { key: 'p', code: 'KeyP', ctrlKey: true }, false, 'Mod+P'],
  ['Dvorak', { key: 'p', code: 'KeyR', ctrlKey: true }, false, 'Mod+P'],
  ['a Russian layout', { key: 'з', code: 'KeyP', ctrlKey: true }, false, 'Mod+P'],
  ['a shifted digit', { key: '!', code: 'Digit1', altKey: true, shiftKey: true }, false, 'Alt+Shift+1'],
  ['Option on a Mac', { key: '∫', code: 'KeyB', metaKey: true, altKey: true }, true, 'Mod+Alt+B'],
  ['Control on a Mac', { key: 'k', code: 'KeyK', ctrlKey: true }, true, 'Ctrl+K'],
  ['a function key', { key: 'F2', code: 'F2' }, false, 'F2'],
  ['typing', { key: 'P', code: 'KeyP', shiftKey: true }, false, null],
  ['a modifier alone', { key: 'Control', code: 'ControlLeft', ctrlKey: true }, false, null],
  ['the Windows key', { key: 'p', code: 'KeyP', metaKey: true }, false, null],
])('a press is named: %s', (_case, press, onMac, keys) => {
  expect(keysOf({ ...none, ...press }, onMac)).toBe(keys);
});

test('a shell keeps its control keys, and a Mac its typed characters', () => {
  const kept = (focus: 'terminal' | 'text', onMac: boolean) =>
    ['Mod+K', 'Alt+B', 'Alt+3', 'Mod+Shift+P', 'Mod+`'].filter((keys) => belongsToFocus(keys, focus, onMac));
  expect(kept('terminal', false)).toEqual(['Mod+K', 'Alt+B']);
  expect(kept('text', false)).toEqual([]);
  expect(kept('text', true)).toEqual(['Alt+B', 'Alt+3']);
});

test('the palette finds words in any order, inside Chinese and by id, and ranks title starts, then recent ones', () => {
  const offered = [
    ['git.commit', 'Git', '提交暂存的更改'],
    ['pane.plan', 'Task', 'Show the plan'],
    ['project.plan', 'Project', 'Plan'],
    ['/tasks/plan1', 'Task', 'Fix it'],
  ].map(([id, group, title]) => ({ id, group, title, run() {} }));
  const find = (typed: string, recent: string[] = []) => findCommands(offered, typed, recent).map(({ id }) => id);
  expect(find('暂存')).toEqual(['git.commit']);
  expect(find('COMMIT')).toEqual(['git.commit']);
  expect(find('plan show')).toEqual(['pane.plan']);
  expect(find('plan', ['pane.plan'])).toEqual(['project.plan', 'pane.plan']);
  expect(find('', ['project.plan'])[0]).toBe('project.plan');
});
