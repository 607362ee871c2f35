import fs from 'node:fs';
import path from 'node:path';
import { calls, edits, plans } from '../support/model-server';
import { expect, test } from './window';

test('a receipt leads to the log, which is filtered, paged and verified', async ({ openWindow }, testInfo) => {
  // With the others, more than a page.
  const reads = Array.from({ length: 100 }, (_, index) => ({
    name: 'read_file',
    args: { path: index % 2 ? 'greet.js' : 'check.js' },
  }));
  const coder = [
    { calls: reads },
    calls('run_command', { program: 'sudo', args: ['true'] }),
    edits('greet.js', 'Goodbye', 'Hello'),
  ];
  const app = await openWindow({ script: { planner: [plans(['greet.js'])], coder } });
  const { page, button, dialog } = app;
  const { id } = await app.json(['run', 'Greet politely', '--approve-plan']);
  const go = (route: string) => page.evaluate((hash) => void (location.hash = hash), route);

  await go(`/tasks/${id}`);
  await button('Receipt').click();
  await expect(dialog.getByRole('definition')).toHaveText([
    /check\.js\s*greet\.js/,
    'greet.js',
    /npm test\s*exit code 0/,
    /This computer\s*6 requests.*check\.js\s*greet\.js/,
    'tool.run_command sudo true',
  ]);
  await page.screenshot({ path: testInfo.outputPath('receipt.png') });
  await button('Open in the audit log').click();

  const rows = page.getByRole('list', { name: 'Audit log' }).getByRole('listitem');
  await expect(rows).toHaveCount(100);
  await button('Show older records').click();
  await expect(rows.last()).toContainText('request.model');
  await expect(button('Show older records')).toBeHidden();
  await app.choose('Decision', 'Refused');
  await expect(rows).toHaveText([/sudo true/]);
  await app.choose('Decision', 'All');
  await page.getByLabel('Search the log').fill('TRUST');
  await expect(page.getByText('No record matches')).toBeVisible();
  await button(`Task ${id.slice(0, 8)} only`).click();
  await rows.getByRole('button', { name: 'projects.trust' }).click();
  await expect(rows).toHaveText([/"level":"commands"/]);

  await page.getByLabel('Search the log').clear();
  await button('Verify the chain').click();
  await expect(page.getByText(/The chain is intact: 1\d\d records/)).toBeVisible();
  await app.json(['config', 'set', 'offline', 'on']);
  await expect(page.getByText('Offline mode is on.')).toBeVisible();
  await page.screenshot({ path: testInfo.outputPath('log.png') });

  const folder = path.join(app.home, 'audit', 'default');
  const file = path.join(folder, fs.readdirSync(folder)[0]!);
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('projects.trust', 'projects.other'));
  await app.json(['config', 'set', 'language', 'zh-CN']);
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.reload();
  await button('校验哈希链').click();
  await expect(page.getByRole('alert').filter({ hasText: '哈希链在第 1 条记录处断开' })).toBeVisible();
  await page.getByRole('button', { name: 'request.model' }).first().click();
  await page.screenshot({ path: testInfo.outputPath('broken.png') });
});
