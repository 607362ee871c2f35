import fs from 'node:fs';
import path from 'node:path';
import { createWorkbench } from '../support/workbench';
import { expect, serve, test } from './window';

test('a restored database is announced until that is dismissed', async ({ defer, openTab }) => {
  const bench = await createWorkbench(defer);
  await bench.run(['stop']);
  // The second start makes the first backup.
  await bench.run(['tasks']);
  await bench.run(['stop']);
  fs.writeFileSync(path.join(bench.home, 'forgepilot.db'), 'Not a database. '.repeat(100));

  const page = await openTab();
  await page.goto((await serve(defer, bench)).url);
  const banner = page.getByRole('alert').filter({ hasText: path.join(bench.home, 'damaged') });
  const project = page.getByText('sample app').first();
  await expect(banner).toContainText(/database was damaged.*The backup of .+ was restored/);
  await expect(project).toBeVisible();
  await banner.getByRole('button', { name: 'Dismiss' }).click();
  await expect(banner).toBeHidden();
  await page.reload();
  await expect(project).toBeVisible();
  await expect(banner).toBeHidden();
});
