import { greeter } from '../support/project';
import { skillText, startSkillSite, tarGz } from '../support/skills';
import { expectAccessible } from './accessibility';
import { expect, test } from './window';

test('skills are installed, read, updated, switched off and removed', async ({ openWindow, defer }) => {
  const site = await startSkillSite(defer);
  const version = (body: string) => tarGz({ 'SKILL.md': skillText('pdf', 'Fills forms', body), 'notes.md': 'Fields' });
  site.publish('pdf', version('First version'));
  const { page, button, dialog, choose, json } = await openWindow({
    files: { ...greeter, '.claude/skills/draft/SKILL.md': '# Draft', '.agents/skills/pdf/SKILL.md': skillText('pdf') },
  });
  const row = (name: string) => page.getByRole('listitem', { name, exact: true });

  await page.getByRole('link', { name: 'Extensions', exact: true }).click();
  await page.getByRole('tab', { name: 'Skills' }).click();
  await button('Install…').click();
  await dialog.getByLabel('Site', { exact: true }).fill(site.origin);
  await page.keyboard.press('Enter');
  await button('Install').click();
  await expect(dialog.getByRole('status')).toHaveText('Installed');
  await expectAccessible(page, 'the search');
  await page.keyboard.press('Escape');

  site.publish('pdf', version('Second version'));
  await button('Update pdf').click();
  await expect(row('pdf').getByRole('status')).toHaveText('Updated');
  await row('pdf')
    .getByRole('button', { name: /Fills forms/ })
    .click();
  await expect(row('pdf')).toContainText('Second version');
  await choose('File', 'notes.md');
  await expect(row('pdf')).toContainText('Fields');
  await expectAccessible(page, 'the list');

  await page.getByRole('combobox', { name: 'For' }).click();
  await page.getByRole('option').last().click();
  await expect(row('draft')).toContainText('does not begin with frontmatter');
  await expect(row('pdf').last()).toContainText('Shadowed');
  await page.getByLabel('Let tasks load write-tests').uncheck();
  await expect(row('write-tests')).toContainText('Off');
  expect((await json(['skills', 'list'])).unavailable).toContainEqual(expect.objectContaining({ name: 'write-tests' }));

  await button('Remove pdf').click();
  await button('Remove').click();
  await expect(row('pdf')).toHaveCount(1);
});
