// `node tests/bench/ranking/run.js CASES REPOSITORIES`, after a build. See docs/ranking.md.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { startVitest } from 'vitest/node';

const [cases, repositories] = process.argv.slice(2).map((given) => path.resolve(given));
if (!cases || !repositories || ![cases, repositories].every(existsSync)) {
  console.error('Name a file of cases and the folder of their repositories: run.js CASES REPOSITORIES');
  process.exit(2);
}
await startVitest('test', [], {
  root: path.resolve(import.meta.dirname, '../../..'),
  include: ['tests/bench/ranking/evaluation.ts'],
  env: { RANKING_CASES: cases, RANKING_REPOSITORIES: repositories },
  testTimeout: 0,
  disableConsoleIntercept: true,
  watch: false,
});
