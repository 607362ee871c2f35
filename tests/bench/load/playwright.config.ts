import { defineConfig } from '@playwright/test';
import window from '../window/playwright.config';

export default defineConfig(window, { testDir: '.', timeout: 1_800_000 });
