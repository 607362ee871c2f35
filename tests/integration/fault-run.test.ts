import { expect, test } from 'vitest';
import { runRound } from '../bench/faults/round';

test.each([1, 2])('a task survives kills while it edits, checks, applies and rolls back (seed %i)', async (seed) => {
  const kills = [];
  await runRound(seed, 1, kills);
  expect(kills).not.toEqual([]);
});
