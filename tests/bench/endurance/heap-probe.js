// Loaded into the broker and its workers. At SIGUSR2 it writes what survives a garbage collection into the data folder.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString, writeHeapSnapshot } from 'node:v8';
import { runInNewContext } from 'node:vm';

process.on('SIGUSR2', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  collect();
  // Finalizers run between the two.
  await sleep(100);
  collect();
  const { heapUsed, external } = process.memoryUsage();
  const { BENCH_SNAPSHOTS, FORGEPILOT_HOME = '' } = process.env;
  const name = path.basename(path.dirname(process.argv[1] ?? ''));
  if (BENCH_SNAPSHOTS) writeHeapSnapshot(path.join(BENCH_SNAPSHOTS, `${name}-${Date.now()}.heapsnapshot`));
  writeFileSync(path.join(FORGEPILOT_HOME, `heap-${process.pid}`), String(heapUsed + external));
});
