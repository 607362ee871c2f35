import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { useFetched } from '../../renderer/features/connection/fetched';

vi.mock('../../renderer/features/connection/store', () => ({
  useConnection: () => ({ state: 'connected', generation: 0 }),
}));

test.each([
  ['in order', [0, 1]],
  ['out of order', [1, 0]],
])('whoever waits for an overtaken reload sees the newest answer, when they come %s', async (_name, order) => {
  const answer = [];
  const resource = useFetched(() => new Promise((resolve) => answer.push(resolve)));
  const seen = [0, 1].map(() => resource.reload().then(() => [resource.value, resource.loading]));
  for (const request of order) {
    answer[request](`answer ${request}`);
    await setImmediate();
  }
  expect(await Promise.all(seen)).toEqual(Array(2).fill(['answer 1', false]));
});
