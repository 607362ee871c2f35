// `npm run bench -- server`. BENCH_TASKS changes the number of tasks, and BENCH_LIMIT how many run at once.
import { expect, onTestFinished, test } from 'vitest';
import { type RestServer, runBurst } from '../support/burst';
import { percentile } from './search/measure';

const COUNT = Number(process.env.BENCH_TASKS ?? 200);
const LIMIT = Number(process.env.BENCH_LIMIT ?? 5);
const POLL_MS = 100;
const TARGET_MS = 100;

test(`${COUNT} tasks posted at once, with a kill in the middle`, async () => {
  const samples: { ms: number; whilePosting: boolean }[] = [];
  const failures: unknown[] = [];
  let current: RestServer | null = null;
  let [began, postedAt, ended] = [0, 0, 0];

  // By the clock, and not after each answer, or a stall would count as one slow request however long it lasted.
  const poller = setInterval(() => {
    const [server, start, whilePosting] = [current, performance.now(), postedAt === 0];
    server?.send('/api/tasks').then(
      ({ status }) =>
        status === 200
          ? samples.push({ ms: performance.now() - start, whilePosting })
          : server === current && failures.push(status),
      (error: unknown) => server === current && failures.push(error),
    );
  }, POLL_MS);
  onTestFinished(() => clearInterval(poller));

  const { bench, resumed } = await runBurst({
    count: COUNT,
    limit: LIMIT,
    restarts: [{ at: Math.ceil(COUNT / 2), how: 'kill' }],
    onServer(server) {
      current = server;
      began ||= performance.now();
      ended = performance.now();
    },
    onPosted: () => (postedAt = performance.now()),
  });

  const all = samples.map(({ ms }) => ms);
  const posting = samples.filter(({ whilePosting }) => whilePosting).map(({ ms }) => ms);
  const figures = (times: number[]) => ({
    requests: times.length,
    ...Object.fromEntries([50, 95, 99].map((share) => [`p${share} ms`, Math.round(percentile(times, share / 100))])),
    'max ms': Math.round(Math.max(...times)),
  });
  console.table({ 'GET /api/tasks': figures(all), 'of them, while posting': figures(posting) });
  console.table({
    'accepted after, s': Number(((postedAt - began) / 1000).toFixed(1)),
    'all done after, s': Math.round((ended - began) / 1000),
    'interrupted and resumed': resumed.length,
    'requests to the model': bench.model.requests.length,
  });
  expect(failures).toEqual([]);
  expect(percentile(all, 0.95)).toBeLessThan(TARGET_MS);
});
