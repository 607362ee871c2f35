// Nothing is timed here: `npm run bench -- fuzz` runs longer, and measures how the time grows.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { grown, shapesFor, targets, textsFor } from '../support/fuzz';

const LONG_LENGTH = 4000;

test.each(targets)('$name: any text is read or refused', async (target) => {
  const outcomes = new Set<boolean>();
  const parse = (text: string): void => void outcomes.add(target.parse(text));
  await fc.assert(fc.property(textsFor(target), parse), { seed: 1, numRuns: 400 });
  const long = shapesFor(target).map((shape) => grown(shape, Math.min(target.length, LONG_LENGTH)));
  await fc.assert(fc.property(long, parse), { seed: 1, numRuns: 30, endOnFailure: true });
  for (const shape of target.extremes) parse(grown(shape, Math.min(target.length, 60_000)));
  // Input that is always turned away at the door would prove nothing.
  expect(outcomes).toEqual(new Set([true, false]));
});
