import { defineConfig } from 'vitest/config';
import benchmarks from '../vitest.config.ts';

export default defineConfig({
  ...benchmarks,
  test: { ...benchmarks.test, include: ['tests/bench/toolchains/{run,two-decisions}.ts'] },
});
