import path from 'node:path';
import { defineConfig } from 'vitest/config';
import { snapshotArguments } from './shared/node/programs.js';

// `npm run coverage` sets this.
const { COVERAGE_FOLDER } = process.env;

export default defineConfig({
  plugins: COVERAGE_FOLDER ? [(await import('./scripts/coverage/counters.js')).countingPlugin(COVERAGE_FOLDER)] : [],
  resolve: { alias: { '@shared': path.join(import.meta.dirname, 'shared') } },
  test: {
    include: ['tests/{unit,integration}/**/*.test.ts'],
    setupFiles: COVERAGE_FOLDER ? ['scripts/coverage/after-test-file.js'] : [],
    // Integration tests start real processes, often on a busy machine.
    testTimeout: 240_000,
    hookTimeout: 60_000,
    // One more than a small machine has cores, because a test often waits.
    maxWorkers: 3,
    execArgv: snapshotArguments(process.execPath),
  },
});
