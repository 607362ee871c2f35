import { expect, test } from 'vitest';
import { type Kill, runRound } from './round';

const firstSeed = Number(process.env.FAULT_SEED ?? 1);
const wanted = Number(process.env.FAULT_KILLS ?? 200);
const KILLS_PER_PHASE = 3;

const kills: Kill[] = [];
let rounds = 0;

// A round makes at least four kills, as a rule. Those that are not needed are skipped.
const seeds = Array.from({ length: Math.ceil(wanted / 4) }, (_, index) => firstSeed + index);
test.for(seeds)('seed %i', async (seed, { skip }) => {
  skip(kills.length >= wanted);
  rounds++;
  const earlier = kills.length;
  await runRound(seed, KILLS_PER_PHASE, kills).finally(() => {
    const made = kills.slice(earlier).map(({ phase, victim, midWrite }) => `${phase}:${victim}${midWrite ? '*' : ''}`);
    console.log(`Seed ${seed}: ${made.join(' ')}`);
  });
});

test(`at least ${wanted} kills were made`, () => {
  const table: Record<string, Record<string, number>> = {};
  for (const { phase, victim } of kills) (table[phase] ??= {})[victim] = (table[phase][victim] ?? 0) + 1;
  console.table(table);
  const midWrite = kills.filter((kill) => kill.midWrite).length;
  console.log(`${kills.length} kills in ${rounds} tasks, ${midWrite} of them (*) while files were half-written.`);
  expect(kills.length).toBeGreaterThanOrEqual(wanted);
});
