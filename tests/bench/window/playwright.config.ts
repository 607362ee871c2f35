import { defineConfig } from '@playwright/test';
import tests from '../../../playwright.config';

export default defineConfig(tests, {
  testDir: '.',
  outputDir: '../../../test-results',
  workers: 1,
  fullyParallel: false,
  // A slow machine makes a figure miss its target, which says more than a timeout.
  timeout: 900_000,
  expect: { timeout: 300_000 },
});
