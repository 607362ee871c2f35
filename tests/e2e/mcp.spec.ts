import { awkward, everything } from '../support/mcp';
import { calls, edits, plans } from '../support/model-server';
import { greeter } from '../support/project';
import { expectAccessible } from './accessibility';
import { expect, test } from './window';

test('a server is added, tried and switched, and its tool is approved in a task', async ({ openWindow }) => {
  test.slow();
  const bundled = { command: process.execPath, args: [awkward] };
  const app = await openWindow({
    files: { ...greeter, '.mcp.json': JSON.stringify({ mcpServers: { bundled } }) },
    script: {
      planner: [plans(['greet.js'])],
      coder: [calls('demo_get-sum', { a: 2, b: 3 }), edits('greet.js', 'Goodbye', 'Hello')],
    },
  });
  const { page, button, dialog, model } = app;
  const row = (name: string) => page.getByRole('listitem', { name, exact: true });
  const { id: projectId } = await app.json(['trust', 'commands']);
  const visit = (address: string) => page.evaluate((to) => void (location.hash = to), address);

  await page.getByRole('link', { name: 'Extensions', exact: true }).click();
  await expect(page.getByText('No MCP servers yet')).toBeVisible();
  await button('Add server').click();
  await dialog.getByLabel('Name', { exact: true }).fill('demo');
  await dialog.getByLabel('Command').fill(`"${process.execPath}" "${everything}"`);
  await dialog.getByLabel('Variables').fill('API_KEY=must-not-be-stored');
  await button('Save').click();
  await expect(dialog.getByRole('alert')).toContainText('no keychain');
  await dialog.getByLabel('Variables').fill('export MODE="quiet"');
  await expectAccessible(page, 'the form');
  await button('Save').click();
  await expect(row('demo')).toContainText('MODE=quiet');
  await button('Start demo').click();
  await expect(row('demo')).toContainText(/Running · \d+ tools/);

  await button('Try get-sum').click();
  await dialog.getByLabel('Arguments, as JSON').fill('{"a": 20, "b": 22}');
  await button('Call').click();
  await expect(dialog.getByRole('status')).toContainText('is 42');
  await button('Close').click();
  await page.getByLabel('Use get-env in tasks').uncheck();
  await app.choose('Approval for echo', 'Never ask');
  await expect(page.getByRole('combobox', { name: 'Approval for echo' })).toHaveText('Never ask');
  await expectAccessible(page, 'a server');
  await page.getByRole('tab', { name: 'Recent calls' }).click();
  await expect(row('demo')).toContainText('Your trial');

  await button('Import…').click();
  const servers = { broken: { ...bundled, env: { REFUSES: 'No licence' }, gallery: true }, old: { type: 'sse' } };
  await dialog.getByLabel('Or paste a configuration').fill(JSON.stringify({ servers }));
  await button('Preview').click();
  await expect(dialog).toContainText('Left out: gallery');
  await expect(dialog.getByRole('checkbox', { name: 'old' })).toBeDisabled();
  await button('Import 1 server').click();
  await button('Start broken').click();
  await expect(row('broken').getByRole('alert')).toContainText('No licence');

  await page.getByRole('link', { name: 'Home', exact: true }).click();
  await expect(page.getByRole('list', { name: 'MCP servers' }).getByRole('link')).toHaveText([
    /broken\s*Failed/,
    /demo\s*Running/,
  ]);

  await visit(`/projects/${projectId}/settings`);
  await page.getByLabel('Use broken in tasks').uncheck();
  await expect(row('broken')).toContainText('Off');
  await button('Accept bundled').click();
  await expect(row('bundled')).toContainText('.mcp.json');
  await button('Remove bundled').click();
  await button('Remove').click();
  await expect(button('Accept bundled')).toBeVisible();
  await row('demo').getByRole('button', { expanded: false }).click();
  await page.getByRole('tab', { name: 'Resources' }).click();
  await button('Open architecture.md').click();
  await expect(button('Add to context')).toBeVisible();
  await button('Add to context').click();

  const goal = page.getByLabel('What should be done?');
  await goal.pressSequentially('/demo:args');
  await expect(page.getByRole('option', { name: /demo:args-prompt/ })).toBeVisible();
  await goal.press('Enter');
  await dialog.getByLabel('city').fill('Oslo');
  await button('Fill in').click();
  await expect(goal).toHaveValue(/^What's weather in Oslo/);
  await page.getByLabel('Approve the plan in advance').check();
  await button('Start task').click();

  await expect(app.conversation).toContainText("The server runs in the task's worktree, outside the sandbox");
  await expectAccessible(page, 'the approval');
  await button('Allow once').click();
  await expect(button('Apply to my files')).toBeVisible();
  expect(model.toolResults('coder')[0]).toContain('is 5');
  expect(model.transcript('planner')).toContain('demo: architecture.md');
  const offered = model.requests.find(({ role }) => role === 'coder')?.body.tools?.map((tool) => tool.function.name);
  expect([offered?.includes('demo_echo'), offered?.includes('demo_get-env')]).toEqual([true, false]);
});
