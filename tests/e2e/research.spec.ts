import { calls, edits, plans, says } from '../support/model-server';
import { greeter } from '../support/project';
import { expect, test } from './window';

test("a researcher's calls, the lesson of a repair, and the project's brief", async ({ openWindow }) => {
  const claims = [
    { section: 'dataFlow', text: 'A name goes in, and a <b>greeting</b> comes out.', file: 'greet.js', line: 1 },
  ];
  const { page, button, conversation, dialog, reaches, startTask } = await openWindow({
    files: { ...greeter, 'README.md': '# Greeter\n\nGreets people by name, and politely.\n' },
    script: {
      planner: [calls('research', { question: 'Who greets?' }), plans(['greet.js'])],
      researcher: [calls('read_file', { path: 'greet.js' }), says('The function at greet.js:1.')],
      coder: [
        edits('greet.js', 'Goodbye', 'Hi'),
        says('Done.'),
        edits('greet.js', 'Hi', 'Hello'),
        says('It must say Hello.'),
      ],
      summariser: [says(JSON.stringify({ claims, confidence: 'high' }))],
    },
  });
  await startTask('Greet politely', { approvePlan: true });
  await reaches('Change ready');
  await expect(conversation.locator('.nested')).toHaveText(/Read\s*greet\.js/);
  await conversation.getByRole('button', { name: /Research\s*Who greets/ }).click();
  await expect(conversation.getByText('The function at greet.js:1.')).toBeVisible();
  await page.getByRole('link', { name: 'Project settings' }).click();

  const lessons = page.getByRole('region', { name: 'Lessons' });
  await expect(lessons).toContainText('It must say Hello.');
  await button('Edit the lesson').click();
  await dialog.getByLabel('What to do').fill('Always say Hello.');
  await button('Save the lesson').click();
  await expect(lessons).toContainText(/Always say Hello\.\s*Learned, then edited/);
  await button('Add a lesson').click();
  await dialog.getByLabel('When').fill('Translations');
  await dialog.getByLabel('What to do').fill('Keep the comma.');
  await button('Save the lesson').click();
  await expect(lessons.getByRole('listitem')).toHaveCount(2);
  await button('Delete the lesson').first().click();
  await dialog.getByRole('button', { name: 'Delete the lesson' }).click();
  await expect(lessons).not.toContainText('Keep the comma.');

  await page.getByRole('link', { name: 'Overview' }).click();
  const brief = page.getByRole('region', { name: 'Project brief' });
  await expect(brief).toContainText('Greets people by name');
  await button('Explain with the model').click();
  await expect(brief).toContainText(/High confidence[^]*a <b>greeting<\/b> comes out/);
  await brief.getByRole('link', { name: 'greet.js:1' }).click();
  await expect(page.getByRole('main')).toContainText('exports.greet');
});
