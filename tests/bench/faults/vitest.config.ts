import { defineConfig } from 'vitest/config';
import base from '../../../vitest.config.ts';

export default defineConfig({
  ...base,
  test: { ...base.test, include: ['tests/bench/faults/run.ts'], testTimeout: 300_000, reporters: 'verbose' },
});
