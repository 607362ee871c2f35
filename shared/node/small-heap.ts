import { setFlagsFromString } from 'node:v8';

/**
 * For a process that lasts and makes much short-lived garbage, for which V8 would otherwise keep about 100 MB. It
 * collects more often instead. Unlike a limit on the heap, this cannot end the process.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=20');
}
