// `npm run bench -- REPOSITORY`: sets up what is missing, then runs the benchmarks. See docs/performance.md.
// `npm run bench -- gate` runs only the gate's, which needs no repository.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { prepare } from './bootstrap/build.js';
import { main, packageScript, SetupError, succeeds } from './bootstrap/run.js';

await main(() => {
  const [given] = process.argv.slice(2);
  const repository = given && path.resolve(process.env.INIT_CWD ?? '.', given);
  const only = given === 'gate' ? ['gate.bench'] : [];
  if (only.length === 0 && (!repository || !existsSync(path.join(repository, '.git')))) {
    throw new SetupError(
      'Name a large git repository that may be written to: npm run bench -- REPOSITORY, or run "npm run bench -- gate".',
    );
  }
  const node = prepare();
  const args = [packageScript('vitest', 'vitest'), 'run', '--config', 'tests/bench/vitest.config.ts', ...only];
  const env = { ...process.env, BENCH_REPOSITORY: repository };
  if (!succeeds(node, args, { env, stdio: ['ignore', 1, 2] })) process.exitCode = 1;
});
