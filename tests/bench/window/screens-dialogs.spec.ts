// Visits the dialogs, the menus and the pages that take some steps to reach. looks.ts says how to narrow it.
import fs from 'node:fs';
import path from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { test } from '../../e2e/window';
import { calculator } from '../../support/calculator';
import { secrets, startChatServices } from '../../support/chat-services';
import { addOrigin, commitFile } from '../../support/git-scope';
import { everything } from '../../support/mcp';
import { calls, edits, plans, says } from '../../support/model-server';
import { byMember, plansShop, printsReceipt, setsLabel, setsPrice, shop } from '../../support/team';
import { goTo, isWanted, saveEveryLook } from './looks';

test.use({ viewport: { width: 1280, height: 800 }, actionTimeout: 30_000 });

function tourOf(page: Page) {
  const button = (name: string) => page.getByRole('button', { name, exact: true }).first();
  const see = (screen: string) => saveEveryLook(page, screen);
  return {
    button,
    see,
    tab: (name: string) => page.getByRole('tab', { name }).first().click(),
    item: (name: string) => page.getByRole('menuitem', { name }).first(),
    /** Opens a dialog or a menu by clicks and keys, and closes it again. One that does not open ends no tour. */
    async peek(screen: string, ...steps: (Locator | string | (() => Promise<unknown>))[]) {
      if (!isWanted(screen)) return;
      try {
        for (const step of steps) {
          if (typeof step === 'function') await step();
          else await (typeof step === 'string' ? page.keyboard.press(step) : step.click({ timeout: 6000 }));
        }
        await see(screen);
      } catch (error) {
        test.expect.soft(String(error), screen).toBe('');
      }
      await page.keyboard.press('Escape');
    },
  };
}

test('projects, settings and git', async ({ openWindow }) => {
  const { page, project, json, dialog } = await openWindow({ files: calculator });
  const { button, see, tab, item, peek } = tourOf(page);
  addOrigin(project);
  commitFile(project, 'notes.md', '# Notes\n', 'Start the notes');
  project.git('switch', '--quiet', '-c', 'feature/rounding');
  commitFile(project, 'round.js', 'exports.round = Math.round;\n', 'Round to whole numbers');
  project.git('switch', '--quiet', 'main');
  project.write('notes.md', '# Notes\n\nHalve it.\n');
  const { id } = await json(['trust', 'commands']);

  await goTo(page, '/projects');
  await peek('dialog-folder', button('Open a folder'));
  await peek('dialog-workspace', button('New workspace'));
  await peek('dialog-remove-project', button('Remove sample app…'));
  await goTo(page, '/extensions');
  await peek('dialog-mcp-server', button('Add server'));
  await peek('dialog-mcp-import', button('Import…'));
  await goTo(page, '/settings?section=data');
  await peek('dialog-erase', button('Delete everything…'));
  await goTo(page, `/access/${id}`);
  await see('access');
  await goTo(page, `/projects/${id}/settings`);
  await peek('dialog-export-settings', button('Export…'));
  await peek('dialog-import-settings', button('Import…'));
  await goTo(page, `/projects/${id}`);
  await peek('menu-mode', page.getByRole('combobox', { name: 'Mode' }).first());
  await peek(
    'focus-after-menu',
    page.getByRole('combobox', { name: 'Mode' }).first(),
    page.getByRole('option').nth(1),
    () => test.expect(page.getByRole('combobox', { name: 'Mode' }).first()).toBeFocused({ timeout: 6000 }),
    'Tab',
  );
  await peek('dialog-trust', page.getByRole('button', { name: /trust/i }).first());
  await peek('dialog-quick-open', 'ControlOrMeta+P', 'm');

  await goTo(page, `/projects/${id}/git`);
  await peek('dialog-push', button('Push…'));
  await peek('menu-git', button('More git actions'), 'ArrowDown');
  await peek('dialog-reset', button('More git actions'), item('Hard reset…'));
  await tab('Branches');
  await peek('focus-git-branches', 'Tab', 'Shift+Tab');
  await peek('dialog-new-branch', button('New branch…'));
  await peek('dialog-delete-branch', button('Delete feature/rounding…'));
  await button('Delete feature/rounding…').click();
  await button('Delete branch').click();
  await button('Show the copy').click();
  await page.locator('.file-diff').waitFor();
  await see('git-kept');
  await peek('dialog-restore-copy', button('Restore…'));
  await tab('Remotes');
  await see('git-remotes');
  await peek('dialog-add-remote', button('Add a remote…'));
  await tab('Worktrees');
  await see('git-worktrees');
  await goTo(page, `/projects/${id}/code?path=math.js`);
  await peek('menu-file', () => page.getByRole('treeitem').first().click({ button: 'right' }), 'ArrowDown');

  await page.locator('.view-lines').click();
  await page.keyboard.type('// Halves a number.');
  await peek('dialog-close-file', page.getByRole('tab', { name: 'math.js' }).getByTitle('Close'), () =>
    dialog.waitFor(),
  );
  project.write('math.js', `'use strict';\n${project.read('math.js')}`);
  await peek('dialog-compare', button('Compare…'), () => dialog.locator('.view-lines').last().waitFor());
  await goTo(page, `/projects/${id}/settings`);
  await peek('dialog-lesson', button('Add a lesson'));
});

test('an MCP server, notifications and a server in use', async ({ openWindow, defer }) => {
  const chat = await startChatServices(defer);
  const { page, run, home, project, dialog } = await openWindow({
    env: secrets,
    script: { analyst: [says('It greets.'), says('It still greets.')] },
  });
  const { button, see, tab, peek } = tourOf(page);
  await run(['mcp', 'add', 'demo', '--sandbox', 'read-only', '--', process.execPath, everything]);
  await run(['mcp', 'start', 'demo']);
  await goTo(page, '/extensions?server=demo');
  await peek(
    'dialog-mcp-trial',
    button('Try get-sum'),
    () => dialog.getByLabel('Arguments, as JSON').fill('{"a": 20, "b": 22}'),
    button('Call'),
    () => dialog.getByRole('status').getByText('is 42').waitFor(),
  );
  await tab('Resources');
  await peek('dialog-mcp-resource', button('Open architecture.md'));
  await tab('Prompts');
  await peek('dialog-mcp-prompt', button('Open args-prompt'));

  await goTo(page, '/settings?section=notify');
  await page.getByRole('textbox', { name: 'Outbound allowlist' }).fill(chat.host);
  await page.keyboard.press('Enter');
  await button('Add a channel').click();
  await dialog.getByLabel('Address').fill(`${chat.url}/hook`);
  await dialog.getByLabel('Signing secret').fill(secrets.HOOK_SECRET);
  await see('dialog-channel');
  await button('Save').click();
  chat.faults.hook.push({ status: 500 });
  await button('Test webhook').click();
  await page.getByRole('list', { name: 'Channels' }).getByRole('alert').waitFor();
  await button('Test webhook').click();
  await page.getByText('The test was delivered.').waitFor();
  await see('notify-channels');

  const policy = { tenantDailyBudgetUsd: 0.5, prices: { 'test-model': { input: 5000, output: 10_000 } } };
  fs.writeFileSync(path.join(home, 'policy.json'), JSON.stringify(policy));
  for (const tenant of ['default', 'beta'])
    await run(['run', '--mode', 'analyze', 'What does it do?'], { FORGEPILOT_TENANT: tenant });
  await run(['tenants', 'add', 'acme', '--root', project.root]);
  await run(['tokens', 'create', '--tenant', 'acme', '--user', 'ci', '--label', 'Nightly build']);
  await goTo(page, '/admin');
  await see('admin-in-use');
  await button('Sign out').scrollIntoViewIfNeeded();
  await see('admin-tokens');
});

test('a task with a failing test', async ({ openWindow }) => {
  const { page, json } = await openWindow({
    files: calculator,
    script: {
      planner: [plans(['*.js'])],
      coder: [edits('math.js', '/ 3', '/ 4'), ...Array(20).fill(says('Done.'))],
    },
  });
  const { button, peek } = tourOf(page);
  const task = await json(['run', 'Halve numbers correctly', '--approve-plan', '--check', 'npm test']);
  await goTo(page, `/tasks/${task.id}`);
  await peek('dialog-receipt', button('Receipt'));
  await peek('dialog-cancel-task', page.getByRole('button', { name: /^Cancel/ }).first());
  const panelTab = (name: string) => page.locator('.panel').getByRole('tab', { name }).first();
  await peek('panel-failing-tests', panelTab('Tests'));
  await peek('panel-failing-problems', panelTab('Problems'));
  await goTo(page, `/tasks/${task.id}?pane=context`);
  await peek('dialog-sent', button('What was sent'));
  await peek('dialog-add-file', button('Add a file'));
});

test('a ready change, and landings', async ({ openWindow }) => {
  const work = [edits('price.js', '0', '5'), edits('price.js', '0', '6'), setsLabel];
  const { page, json, project, dialog } = await openWindow({
    files: shop,
    script: { planner: work.map(() => plans(['*.js'])), coder: work.flatMap((edit) => [edit, says('Done.')]) },
  });
  const { button, see, item, peek } = tourOf(page);
  const reaches = (hasText: string) =>
    page.getByRole('status', { name: 'Landing status' }).filter({ hasText }).waitFor();
  const start = (goal: string) => json(['run', goal, '--approve-plan', '--check', 'node check.js']);
  const task = await start('Set the price to five');
  await start('Set the price to six');
  const naming = await start('Name the product');

  await goTo(page, `/projects/${task.projectId}/landings`);
  await page.getByRole('checkbox', { name: 'Choose all' }).check();
  await peek('focus-landing-picker', 'Tab');
  await button('Start trial').click();
  await reaches('Failed');
  await see('landing-conflict');
  await button('Choose other tasks').click();
  await button('Start trial').click();
  await reaches('Ready to apply');
  await see('landing-ready');

  await goTo(page, `/tasks/${task.id}?pane=changes`);
  await peek('menu-ways-out', button('Other ways to take the change'), 'ArrowDown');
  await peek('dialog-commit', button('Other ways to take the change'), item('Commit'));
  await peek('dialog-discard', button('Discard task'));
  await peek('dialog-rewind', button('Rewind here'));
  project.write('price.js', 'exports.price = 9;\n');
  await peek('dialog-conflict', button('Apply to my files'), () => dialog.locator('.monaco-editor').first().waitFor());

  await json(['apply', naming.id]);
  await goTo(page, `/tasks/${naming.id}?pane=changes`);
  await peek('dialog-rollback', button('Roll back'), () => dialog.locator('.view-lines').last().waitFor());
  project.write('label.js', "exports.label = 'Coffee';\n");
  await peek('dialog-rollback-blocked', button('Roll back'), () => dialog.getByRole('alert').waitFor());
});

test('a team and attempts', async ({ openWindow }) => {
  const coder = byMember({
    1: [calls('post_message', { text: 'The price is in euros.' }), setsPrice],
    2: [calls('create_file', { path: 'notes.txt', content: 'Tea\n' }), setsLabel],
    3: [printsReceipt],
    '': [edits('price.js', '0', '6;\nexports.tax = 1'), says('Done.'), edits('price.js', '0', '7')],
  });
  const app = await openWindow({ files: shop, script: { planner: [plans(['price.js']), plansShop], coder } });
  const { page } = app;
  const { button, see, peek } = tourOf(page);
  const reaches = (hasText: string) =>
    page.getByRole('status', { name: 'Group status' }).filter({ hasText }).waitFor({ timeout: 90_000 });

  await app.startTask('Raise the price');
  await button('Best of several').click();
  await see('dialog-attempts');
  await button('Remove attempt 3').click();
  await app.choose('Working at once', '1');
  await button('Approve and start 2 attempts').click();
  await reaches('Ready');
  await see('group-attempts');

  await app.startTask('Print a receipt');
  await button('Split for a team').click();
  await see('dialog-split');
  await button('Approve and start the team').click();
  await reaches('Needs you');
  await see('group-team');
  await peek('dialog-shortcuts', 'ControlOrMeta+K', () => page.keyboard.type('keyboard shortcuts'), 'Enter');
});
