import { greeter } from '../support/project';
import { expectAccessible } from './accessibility';
import { expect, test } from './window';

const command = 'node .claude/hooks/guard.js';
const hooks = {
  PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command }] }],
  PostToolUse: [{ matcher: 'Edit|Write', hooks: [{ type: 'command', command: 'jq -r .path | xargs gofmt -w' }] }],
};

test('hooks are added, accepted, tried, imported and removed', async ({ openWindow }) => {
  const app = await openWindow({
    files: {
      ...greeter,
      '.claude/settings.json': JSON.stringify({ hooks }),
      '.claude/hooks/guard.js': 'console.error("Pushing is for people."); process.exit(2);',
    },
  });
  const { page, button, dialog } = app;
  const row = (name: string) => page.getByRole('listitem', { name, exact: true });
  const { id: projectId } = await app.json(['trust', 'commands']);
  await page.evaluate((to) => void (location.hash = to), `/extensions?tab=hooks&project=${projectId}`);
  await expect(page.getByText('No hooks yet')).toBeVisible();
  await expect(row('jq -r .path | xargs gofmt -w')).toContainText('without a shell');

  await button('Add hook').click();
  await dialog.getByLabel('After an edit').check();
  await dialog.getByLabel('Command', { exact: true }).fill('prettier --write {path} || true');
  await button('Save').click();
  await expect(dialog.getByRole('alert')).toContainText('without a shell');
  await expectAccessible(page, 'the form');
  await dialog.getByLabel('Command', { exact: true }).fill('prettier --write {path}');
  await button('Save').click();
  await expect(row('prettier --write {path}')).toContainText('This project');

  await button(`Accept ${command}`).click();
  await button(`Try ${command}`).click();
  await dialog.getByLabel('Command').fill('git push');
  await button('Run hook').click();
  await expect(dialog.getByRole('status')).toContainText(/Would block.*Pushing is for people.*git push/s);
  await expectAccessible(page, 'the trial');
  await button('Done').click();

  await button('Import…').click();
  await dialog.getByLabel('Paste settings').fill('{"hooks": {"Stop": [{"command": "notify-send Done"}]}}');
  await button('Preview').click();
  await button('Import 1').click();
  await button('Run notify-send Done outside the sandbox').click();
  await button('Run outside the sandbox').click();
  await expect(row('notify-send Done')).toContainText('Unconfined');
  await expectAccessible(page, 'the hooks');
  await button(`Remove ${command}`).click();
  await button('Remove').click();
  await expect(button(`Accept ${command}`)).toBeVisible();
});
