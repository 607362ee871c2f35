// The long form of tests/unit/fuzz.test.ts, which also looks for input whose time grows faster than its length.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { grown, type Shape, shapesFor, type Target, targets, textsFor } from '../support/fuzz';

const seed = Number(process.env.FUZZ_SEED ?? 1);
const budgetMs = Number(process.env.FUZZ_SECONDS ?? 20) * 1000;
const GROWTH = 4;
/** Linear time grows 4 times, and quadratic time 16 times. */
const MAX_SLOWDOWN = 10;
/** Below this, a figure is mostly noise. */
const NOTICED_MS = 40;

/** Processor time, which a busy machine does not stretch. */
function timeOf(target: Target, shape: Shape, length: number): number {
  const text = grown(shape, length);
  const before = process.cpuUsage();
  target.parse(text);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** Batch after batch, each from its own seed, until the time is up. */
async function* drawn<Value>(arbitrary: fc.Arbitrary<Value>, forMs: number): AsyncGenerator<Value> {
  const end = performance.now() + forMs;
  for (let batch = 0; ; batch++) {
    for (const value of await fc.sample(arbitrary, { seed: seed * 1_000_000 + batch, numRuns: 200 })) {
      if (performance.now() > end) return;
      yield value;
    }
  }
}

test.each(targets)('$name', async (target) => {
  const faults: string[] = [];
  let [short, long, slowestMs] = [0, 0, 0];
  function attempt(input: unknown, work: () => void): void {
    try {
      work();
    } catch (error) {
      faults.push(`${JSON.stringify(input)}: ${String(error)}`);
    }
  }

  function checkGrowth(shape: Shape): void {
    const best = (length: number) => Math.min(timeOf(target, shape, length), timeOf(target, shape, length));
    // From small to large, so that a quadratic case is reported before it takes minutes.
    for (const length of [target.length / GROWTH ** 2, target.length]) {
      if (timeOf(target, shape, length) < NOTICED_MS) continue;
      const [small, large] = [best(length / GROWTH), best(length)];
      slowestMs = Math.max(slowestMs, large);
      if (large > NOTICED_MS && large > small * MAX_SLOWDOWN)
        throw new Error(`${small} ms, then ${large} ms at ${length} characters`);
    }
  }

  for (const shape of target.extremes) attempt(shape, () => checkGrowth(shape));
  for await (const text of drawn(textsFor(target), budgetMs * 0.2)) attempt(text, () => (short++, target.parse(text)));
  for await (const shape of drawn(shapesFor(target), budgetMs * 0.8))
    attempt(shape, () => (long++, checkGrowth(shape)));
  const slowest = slowestMs < NOTICED_MS ? `under ${NOTICED_MS}` : Math.round(slowestMs);
  console.log(`${target.name}: ${short} short and ${long} long inputs, the slowest ${slowest} ms`);
  expect(faults).toEqual([]);
});
