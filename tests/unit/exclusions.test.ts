import { acceptedPart, excludeAllBut, normalizeExclusions } from '@shared/domain/exclusions';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';

const file = (path, ...ids) => ({ path, hunks: ids.map((id) => ({ id })) });
const changes = [
  file('a', 'a1', 'a2', 'a3'),
  file('b', 'b1'),
  file('picture'),
  { ...file('new', 'n1', 'n2'), from: 'old' },
];

test('rejecting every hunk of a file is rejecting the file, and what is gone is forgotten', () => {
  expect(normalizeExclusions(changes, { files: ['gone'], hunks: ['a3', 'b1', 'a1', 'x'] })).toEqual({
    files: ['b'],
    hunks: ['a1', 'a3'],
  });
  expect(excludeAllBut(changes, { files: ['old'] })).toEqual({ files: ['a', 'b', 'picture'], hunks: [] });
});

test('what is accepted and what is excluded are each the rest of the other', () => {
  const choice = fc.record({
    files: fc.subarray(changes.map(({ path }) => path)),
    hunks: fc.subarray(changes.flatMap(({ hunks }) => hunks.map(({ id }) => id))),
  });
  fc.assert(
    fc.property(choice, (excluded) => {
      expect(excludeAllBut(changes, acceptedPart(changes, excluded))).toEqual(normalizeExclusions(changes, excluded));
    }),
    { seed: 1 },
  );
});
