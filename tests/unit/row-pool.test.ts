import { expect, test } from 'vitest';
import { createRowPool } from '../../renderer/ui/row-pool';

test('a row keeps its elements while in sight, and then leaves them to one of its kind', () => {
  const pool = createRowPool();
  const row = (key: number, kind?: string) => ({ key, kind });
  const [file, match, more] = pool([row(1, 'file'), row(2, 'match'), row(3)]);

  const next = pool([row(2, 'match'), row(4, 'match'), row(5, 'file'), row(6)]);

  expect([next[0], next[2]]).toEqual([match, file]);
  expect(new Set(next).size).toBe(4);
  expect(next).not.toContain(more);
});
