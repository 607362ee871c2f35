import { setTimeout as wait } from 'node:timers/promises';
import { api } from '@shared/api';
import type { CallGuard } from '../../host';
import { type Limits, MAX_BODY_BYTES, tooLarge } from './limits';

/** Whether one field is meant to be larger than a body may be, as an attachment or a saved file is. */
function takesLargeText(schema: unknown): boolean {
  if (typeof schema !== 'object' || schema === null) return false;
  const { maxLength = 0 } = schema as { maxLength?: number };
  return maxLength > MAX_BODY_BYTES || Object.values(schema).some(takesLargeText);
}

export const largeMethods: string[] = Object.entries(api)
  .filter(([, { params }]) => takesLargeText(params))
  .map(([name]) => name);

/**
 * The limits of one WebSocket's calls. Beyond its user's rate a call waits its turn, so a window, which waits for its
 * answers, is only slowed. A flood does not wait: it fills the places, and the rest of it is refused at once.
 */
export function guardCalls(limits: Limits, user: string): CallGuard {
  let turn: Promise<unknown> = Promise.resolve();
  return async (method, params, run) => {
    if (!largeMethods.includes(method) && Buffer.byteLength(JSON.stringify(params) ?? '') > MAX_BODY_BYTES)
      throw tooLarge();
    const free = limits.callsUnderWay.take(user);
    try {
      const waitMs = limits.calls.borrow(user, 1);
      // Keystrokes must not overtake each other.
      if (waitMs > 0) turn = Promise.all([turn, wait(waitMs)]).then(() => {});
      await turn;
      return await run();
    } finally {
      free();
    }
  };
}
