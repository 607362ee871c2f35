import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';

const module = new URL('../../workers/indexer/low-priority.ts', import.meta.url).href;
const prelude = `
  const { atLowPriority, atUsualPriority } = await import(${JSON.stringify(module)});
  const { readFileSync } = await import('node:fs');
  const { setTimeout } = await import('node:timers/promises');
  const niceness = async () => readFileSync('/proc/self/autogroup', 'utf8').trim().split(' ').at(-1);
`;
const run = (code: string, detached: boolean) =>
  text(spawn(process.execPath, ['--input-type=module', '-e', prelude + code], { detached }).stdout);

test.runIf(fs.existsSync('/proc/self/autogroup'))(
  'only a session of its own gives way, and only while it works and no task waits',
  async () => {
    // The kernel refuses a change that follows another process's too closely, so this waits for each.
    const alone = `
    while ((await atLowPriority(niceness)) !== '10') await setTimeout(50);
    while ((await niceness()) !== '0') await setTimeout(50);
    const reaches = async (wanted) => { while ((await niceness()) !== wanted) await setTimeout(50); };
    await atLowPriority(async () => {
      await reaches('10');
      await atUsualPriority(() => reaches('0'));
      await reaches('10');
    });
    console.log('lowered and raised');
  `;
    expect(await run(alone, true)).toBe('lowered and raised\n');
    expect(await run('console.log((await niceness()) === (await atLowPriority(niceness)))', false)).toBe('true\n');
  },
);
