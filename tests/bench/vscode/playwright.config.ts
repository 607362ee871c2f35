import { defineConfig } from '@playwright/test';
import window from '../window/playwright.config';

export default defineConfig(window, {
  testDir: '.',
  expect: { timeout: 60_000 },
  use: { viewport: { width: 1280, height: 800 }, actionTimeout: 60_000, reducedMotion: 'reduce' },
});
