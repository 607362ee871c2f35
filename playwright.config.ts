import { defineConfig } from '@playwright/test';
import { findInstalled } from './scripts/bootstrap/browser.js';

export default defineConfig({
  testDir: 'tests/e2e',
  // Each test starts a broker and its workers. With two, a quarter of a small machine's time goes to waiting.
  workers: 3,
  fullyParallel: true,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    locale: 'en-GB',
    // Without a graphics card, a spinner alone keeps most of a core busy.
    reducedMotion: 'reduce',
    actionTimeout: 60_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      // With neither, Playwright uses the browser that it installed itself.
      executablePath: process.env.FORGEPILOT_BROWSER || findInstalled(),
      args: [
        '--disable-gpu',
        '--disable-quic',
        '--no-first-run',
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
      ],
    },
  },
});
