import { defineConfig } from '@playwright/test';
import window from '../window/playwright.config';

export default defineConfig(window, {
  testDir: '.',
  expect: { timeout: 25_000 },
  use: { viewport: { width: 1280, height: 800 }, actionTimeout: 25_000, reducedMotion: 'reduce' },
});
