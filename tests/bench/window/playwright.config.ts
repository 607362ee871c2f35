import { defineConfig } from '@playwright/test';
import which from 'which';
import tests from '../../../playwright.config';

export default defineConfig(tests, {
  testDir: '.',
  outputDir: '../../../test-results',
  workers: 1,
  fullyParallel: false,
  // What a user has: the whole browser, with its animations.
  use: {
    reducedMotion: 'no-preference',
    launchOptions: {
      ...tests.use?.launchOptions,
      executablePath: process.env.FORGEPILOT_BROWSER || (which.sync('chromium', { nothrow: true }) ?? undefined),
    },
  },
  // A slow machine makes a figure miss its target, which says more than a timeout.
  timeout: 900_000,
  expect: { timeout: 300_000 },
});
