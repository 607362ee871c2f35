import type { EventBody, TaskEvent } from '@shared/domain/events';
import { describe, expect, it } from 'vitest';
import { type Draft, resolutionOf, stateOf } from '../../renderer/features/conflicts/drafts';
import { emptyConversation } from '../../renderer/features/conversation/entries';
import { foldConversation } from '../../renderer/features/conversation/fold';
import { setAsideEntries } from '../../renderer/features/history/set-aside';

const fold = (...bodies: EventBody[]) =>
  foldConversation(
    emptyConversation,
    bodies.map((body, index) => ({ version: 1, taskId: 't', time: '', sequence: index + 1, ...body }) as TaskEvent),
  ).entries;
const saves = (number: number, reason = 'turn') =>
  ({ type: 'checkpoint-saved', checkpoint: { number, reason, summary: '', files: 1, createdAt: '' } }) as EventBody;
const turn = (text: string, number: number): EventBody[] => [{ type: 'user-message', text }, saves(number)];
const rewinds = (to: number, undo: number): EventBody[] => [saves(undo, 'beforeRewind'), { type: 'rewound', to, undo }];

function remembered(bodies: EventBody[]) {
  const entries = fold(...bodies);
  const setAside = setAsideEntries(entries);
  return entries.flatMap((entry) => (entry.kind === 'user' && !setAside.has(entry) ? [entry.text] : [])).join('');
}

describe('the conversation', () => {
  it('sets aside what the model has forgotten, through rewinds, new turns and undos', () => {
    const steps: [EventBody[], string][] = [
      [[...turn('a', 1), ...turn('b', 2), ...turn('c', 3)], 'abc'],
      [rewinds(1, 4), 'a'],
      [turn('d', 5), 'ad'],
      [rewinds(4, 6), 'abc'],
      [rewinds(6, 7), 'ad'],
      [rewinds(2, 8), 'ab'],
      [turn('e', 9), 'abe'],
      [rewinds(5, 10), 'ad'],
      [rewinds(10, 11), 'abe'],
    ];
    const seen = steps.map((_, index) => remembered(steps.slice(0, index + 1).flatMap(([bodies]) => bodies)));
    expect(seen).toEqual(steps.map(([, expected]) => expected));
  });

  it('undoes a restore and an update by the checkpoint before each', () => {
    const entries = fold(
      saves(1, 'beforeRestore'),
      { type: 'file-restored', path: 'a.js' },
      saves(2, 'beforeUpdate'),
      { type: 'updated-from-checkout', conflicts: [] },
      { type: 'choice-changed', files: 1, hunks: 0 },
      ...rewinds(2, 3),
    );
    expect(entries.filter(({ kind }) => kind !== 'checkpoint')).toMatchObject([
      { kind: 'restored', undo: 1 },
      { kind: 'updated', undo: 2 },
      { kind: 'rewound', toReason: 'beforeUpdate', undo: 3 },
    ]);
  });

  it("keeps the project's set-up command apart from the checks", () => {
    const run = { type: 'command-started', callId: null, command: 'npm ci', output: 'log' } as const;
    const entries = fold({ ...run, runId: '1', check: null }, { ...run, runId: '2', check: 'test' });
    expect(entries.map(({ kind }) => kind)).toEqual(['setup', 'checks']);
  });
});

describe('a draft', () => {
  const basis = { currentHash: 'old', proposal: 'modify,h1' };
  const merge = (text: string): Draft => ({ path: 'a.js', choice: 'merge', basis, typed: { text, basis } });

  it.each([
    ['a\n<<<<<<< yours\nb\n', 'markers'],
    ['a\r\n>>>>>>>\r\n', 'markers'],
    ['Heading\n=======\n', 'merge'],
    ['', 'merge'],
  ])('of %j is %s', (text, state) => expect(stateOf(merge(text), basis)).toBe(state));

  it('is outdated when either side has changed', () => {
    expect(stateOf(merge('a'), { ...basis, currentHash: 'new' })).toBe('outdated');
    expect(stateOf(merge('a'), { ...basis, proposal: 'modify,h2' })).toBe('outdated');
  });

  it('does not pass old text off as new after another choice was made in between', () => {
    const now = { ...basis, currentHash: 'new' };
    const draft = { ...merge('a'), basis: now };
    expect(resolutionOf({ ...draft, choice: 'task' })).toEqual({ path: 'a.js', currentHash: 'new' });
    expect(stateOf(draft, now)).toBe('outdated');
    expect(resolutionOf(draft)).toEqual({ path: 'a.js', currentHash: 'old', text: 'a' });
  });
});
