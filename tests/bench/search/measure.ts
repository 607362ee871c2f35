import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Match, TextQuery } from '@shared/domain/search';
import type { connectClient } from '../../support/client';

export type Client = Awaited<ReturnType<typeof connectClient>>;

export const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);

export const percentile = (times: number[], share: number) =>
  times.toSorted((one, other) => one - other)[Math.floor(times.length * share)]!;
export const geometricMean = (values: number[]) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function medianTime(work: () => Promise<unknown>, rounds = ROUNDS) {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) times.push(await timed(work));
  return percentile(times, 0.5);
}

export async function output(cwd: string, program: string, args: string[], env = process.env) {
  const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] });
  const [bytes] = await Promise.all([buffer(child.stdout), once(child, 'close')]);
  return bytes;
}

/** The system's own ripgrep, on the files that the index takes. */
export function ripgrep(root: string, args: string[]) {
  return output(root, 'rg', ['--no-config', '--hidden', '--glob=!.git', '--max-filesize=2M', '--null', ...args]);
}

export function flagsOf({ query, regex, ignoreCase, wholeWord }: TextQuery) {
  return [regex ? [] : '-F', ignoreCase ? '-i' : [], wholeWord ? '-w' : [], '-n', '-e', query].flat();
}

export async function allMatches({ call }: Client, projectId: string, query: TextQuery, limit?: number) {
  let page = await call('search.text', { projectId, ...query, limit });
  const matches: Match[] = [...page.matches];
  while (page.next) matches.push(...(page = await call('search.more', { cursor: page.next })).matches);
  return matches;
}

export async function textIndexed({ call }: Client, projectId: string) {
  for (;;) {
    const status = await call('index.status', { projectId });
    if (status.state !== 'listing' && status.state !== 'text') return status;
    await sleep(200);
  }
}

/** A round trip is never shorter than the delay of the broker's event loop. */
export async function roundTripsDuring({ call }: Client, work: Promise<unknown>) {
  const times: number[] = [];
  let isDone = false;
  void work.finally(() => (isDone = true)).catch(() => {});
  while (!isDone) times.push(await timed(() => call('system.status', {})).finally(() => sleep(20)));
  await work;
  return times;
}
