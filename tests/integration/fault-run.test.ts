import { expect, test } from 'vitest';
import { runRound } from '../bench/faults/round';

test('a task survives kills while it edits, checks, applies and rolls back', async () => {
  const kills = [];
  await runRound(2, 2, kills);
  expect(kills).not.toEqual([]);
}, 300_000);
