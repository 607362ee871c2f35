import { calculator, testOf } from '../support/calculator';
import { calls, edits, plans } from '../support/model-server';
import { expect, test } from './window';

test('failing checks are run alone, fixed, and held by the gate until it is overridden', async ({ openWindow }) => {
  const findings = [
    { severity: 'high', category: 'security', path: 'math.js', line: 2, message: 'The input is not checked.' },
  ];
  const content = testOf({ 'halves zero': 'half(0), 0', 'halves ten': 'half(10), 5' });
  const app = await openWindow({
    files: calculator,
    script: {
      planner: [plans(['*.js'])],
      coder: [edits('math.js', '/ 3', '/ 2'), calls('create_file', { path: 'half.test.js', content })],
      reviewer: [calls('submit_review', { summary: 'It halves.', findings })],
    },
  });
  const { page, button, change, dialog } = app;
  const checks = page.getByRole('region', { name: 'Checks', exact: true });
  await app.openFolder();
  await page.getByRole('link', { name: 'Project settings' }).click();
  await button('Run the checks').click();
  await expect(checks).toContainText('1 failed · 1 passed');
  await expect(checks.getByRole('listitem')).toContainText(/halves\s*math\.test\.js:5/);
  await expect(button('Rerun failures')).toBeVisible();

  await checks.getByRole('button', { name: /Quality gate/ }).click();
  await checks.getByRole('checkbox', { name: 'npm test' }).check();
  await page.getByLabel('Least coverage').fill('80');
  await app.choose('Gravest finding that may stay open', 'Medium');
  await button('Save the gate').click();
  await expect(checks).toContainText('A change must meet it');

  await button('Fix the failures').click();
  await button('Approve plan').click();
  await button('The change fails the quality gate').click();
  await expect(change.getByRole('region', { name: /New tests/ })).toContainText(
    /halves zero.*Does not fail.*halves ten.*Fails/s,
  );
  await button('Dismiss').click();
  await expect(change).toContainText('No open security or quality finding above Medium');

  await button('Apply to my files').click();
  await expect(dialog).toContainText('No check reported coverage');
  await button('Override and apply').click();
  await expect(button('Roll back')).toBeVisible();
  expect(app.project.read('math.js')).toContain('/ 2');
});
