import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { stopWhenUnneeded } from '../../main/hosts/background/lifetime';

const minutes = (amount: number) => vi.advanceTimersByTimeAsync(amount * 60_000);

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a broker stops after ten idle minutes, counted from its last work or visit', async () => {
  let isIdle = false;
  const stop = vi.fn(async () => {});
  const socket = { admittedCount: 0, isReachable: async () => true };
  stopWhenUnneeded({ isIdle: () => isIdle, stop }, socket);

  await minutes(30);
  isIdle = true;
  await minutes(9);
  socket.admittedCount++;
  await minutes(9);
  expect(stop).not.toHaveBeenCalled();
  await minutes(2);
  expect(stop).toHaveBeenCalledOnce();
});
