import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { expect, type Page, test } from '@playwright/test';
import which from 'which';
import type { Defer } from '../../support/cleanup';
import { cliPath, type Workbench } from '../../support/workbench';

/** Nothing of the editor's own may leave the machine, or cover what is looked at. */
const quietSettings = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'workbench.enableExperiments': false,
  'workbench.settings.enableNaturalLanguageSearch': false,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'javascript.suggestionActions.enabled': false,
  'chat.disableAIFeatures': true,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.editor.useModal': 'off',
  'remote.autoForwardPorts': false,
  'files.autoSave': 'off',
  'diffEditor.useInlineViewWhenSpaceIsLimited': false,
  'security.workspace.trust.startupPrompt': 'never',
};

/** Starts code-server on loopback with the packed extension, and opens the workbench's project in it. */
export async function openEditor(defer: Defer, page: Page, { project, env: inherited }: Workbench, settings = {}) {
  const program = process.env.CODE_SERVER || which.sync('code-server');
  const data = path.join(project.scratch, 'editor');
  const folders = ['--user-data-dir', data, '--extensions-dir', path.join(data, 'extensions')];
  // conda-forge's launcher needs its own Node first.
  const env = {
    ...inherited,
    EXTENSIONS_GALLERY: '{}',
    PATH: [path.dirname(program), inherited.PATH].join(path.delimiter),
  };
  fs.mkdirSync(path.join(data, 'User'), { recursive: true });
  const userSettings = { ...quietSettings, 'forgepilot.path': cliPath, ...settings };
  fs.writeFileSync(path.join(data, 'User/settings.json'), JSON.stringify(userSettings));
  execFileSync(program, [...folders, '--install-extension', process.env.BENCH_VSIX!], { env });

  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  const args = [...folders, ...quiet, '--auth', 'none', '--bind-addr', '127.0.0.1:0'];
  const server = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(server, 'exit');
  defer(async () => void (process.kill(-server.pid!, 'SIGKILL'), await exited));
  const origin = await new Promise<string>((resolve, reject) => {
    createInterface(server.stdout).on('line', (line) => {
      const address = /listening on (http:\/\/[\d.:]+)/.exec(line)?.[1];
      if (address) resolve(address);
    });
    void exited.then(() => reject(new Error('code-server ended before it listened.')));
  });
  await page.context().route(
    (url) => url.origin !== origin,
    (route) => route.abort(),
  );
  await page.goto(`${origin}/?folder=${encodeURIComponent(project.root)}`);
  await expect(page.getByRole('treeitem', { name: 'package.json' })).toBeVisible();

  const input = page.locator('.quick-input-box input');
  const row = (text: string) => page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first();
  const toast = (text: string) => page.locator('.notification-toast', { hasText: text }).first();
  return {
    input,
    row,
    toast,
    shows: (text: string) => expect(page.locator('.part.editor .view-line', { hasText: text }).first()).toBeVisible(),
    press: (text: string, name: string) => toast(text).getByRole('button', { name, exact: true }).click(),
    async command(name: string) {
      await page.keyboard.press('F1');
      await input.fill(`>${name}`);
      await row(name).click();
    },
    async open(file: string) {
      await page.getByRole('treeitem', { name: file, exact: true }).first().dblclick();
      await expect(page.locator('.tab.active')).toContainText(file);
      await expect(page.locator('.editor-instance .monaco-editor.focused')).toBeVisible();
    },
    async answer(prompt: string, text: string) {
      await expect(page.locator('.quick-input-message')).toContainText(prompt);
      await input.fill(text);
      await input.press('Enter');
    },
    shot: (name: string) => page.screenshot({ path: test.info().outputPath(`${name}.png`) }),
  };
}
