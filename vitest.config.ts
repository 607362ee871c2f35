import path from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@shared': path.join(import.meta.dirname, 'shared') } },
  test: {
    include: ['tests/{unit,integration}/**/*.test.ts'],
    // Integration tests start real processes, often on a busy machine.
    testTimeout: 240_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
  },
});
