import { availableParallelism } from 'node:os';
import { distPath } from '@shared/node/installation';
import type { Piscina } from 'piscina';
import { atLowPriority, BACKGROUND_NICENESS } from './low-priority';
import type * as jobs from './thread';

/** Each takes about 100 MB while it works. */
const THREAD_COUNT = Math.min(availableParallelism(), 3);
/** A thread's memory comes back only when it ends. */
const IDLE_MS = 3000;

type Jobs = typeof jobs;
let pool: Promise<Piscina> | undefined;

async function startPool(): Promise<Piscina> {
  const { Piscina } = await import('piscina');
  return new Piscina({
    filename: distPath('indexer', 'thread.js'),
    minThreads: 0,
    maxThreads: THREAD_COUNT,
    idleTimeout: IDLE_MS,
    niceIncrement: BACKGROUND_NICENESS,
    resourceLimits: { maxYoungGenerationSizeMb: 16 },
  });
}

/** Aborting the signal ends the job, and its thread with it. */
export async function onThread<Name extends keyof Jobs>(
  name: Name,
  request: Parameters<Jobs[Name]>[0],
  signal: AbortSignal,
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  return (await (pool ??= startPool())).run(request, { name, signal }) as Promise<Awaited<ReturnType<Jobs[Name]>>>;
}

/** Runs a loop of background jobs for each thread, and settles only when all of them have ended. */
export async function keepThreadsBusy(loop: () => Promise<void>): Promise<void> {
  const outcomes = await atLowPriority(() => Promise.allSettled(Array.from({ length: THREAD_COUNT }, loop)));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}
