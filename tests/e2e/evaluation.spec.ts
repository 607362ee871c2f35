import { edits, plans, stall } from '../support/model-server';
import { expect, test } from './window';

test('evaluates a model, with cancel and resume, and compares it with a baseline', async ({ openWindow }) => {
  const held = stall();
  const { page, button, choose, download } = await openWindow({
    trust: null,
    script: {
      planner: [held.step, plans(['src/paginate.js'])],
      coder: [edits('src/paginate.js', 'Math.floor', 'Math.ceil')],
    },
  });
  const results = page.getByRole('region', { name: 'Results' });
  await page.getByRole('link', { name: 'Evaluation' }).click();
  await expect(page.getByText('No evaluation yet')).toBeVisible();
  await choose('Tasks', 'js-pagination');
  await button('Run').click();
  await held.reached;
  await expect(results).toContainText('0 of 1 done');
  await expect(page.getByRole('navigation')).not.toContainText('js-pagination');
  await button('Cancel').click();
  await expect(results).toContainText('Cancelled');
  await button('Resume').click();

  await expect(results).toContainText('0 of 1 solved');
  await results.getByRole('button', { name: /Unsolved/ }).click();
  await expect(results).toContainText('+  const pages = Math.ceil');
  await expect(results).toContainText('an empty list has one page');

  const { bytes } = await download(() => button('Save as a baseline').click());
  const stricter = bytes.toString().replace('"solved": false', '"solved": true');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Compare with a baseline…').click()]);
  await chooser.setFiles({ name: 'baseline.json', mimeType: 'application/json', buffer: Buffer.from(stricter) });
  await expect(results).toContainText('Lost (0 allowed): js-pagination');
});
