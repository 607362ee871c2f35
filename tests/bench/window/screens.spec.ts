// Visits every place at both sizes, in both themes and both languages. looks.ts says how to narrow it.
import { expect, test } from '../../e2e/window';
import { everything } from '../../support/mcp';
import { kit } from '../../support/plugins';
import { goTo, isWanted, looks, save } from './looks';

const panes = ['changes', 'plan', 'brief', 'context', 'related', 'risks'];
const panelTabs = ['terminal', 'problems', 'tests', 'output', 'timeline', 'logs', 'requests', 'report'];
const sections =
  'general appearance keyboard models agent permissions terminal git index mcp notify privacy data about'.split(' ');

test('every screen', async ({ openWindow }) => {
  test.setTimeout(3_600_000);
  const { page, button, reaches, run, json, project: sample } = await openWindow({ trust: null });
  await button('Run the demo').click();
  await button('Approve plan').click();
  await reaches('Change ready');
  const taskId = page.url().match(/tasks\/([^?]+)/)![1]!;
  const [task, project] = [`/tasks/${taskId}`, `/projects/${(await json(['show', taskId])).projectId}`];

  // The demo's sample has no git.
  sample.write('greet.js', 'exports.greet = (name) => `Hello, ${name}`;\n');
  sample.write('notes.md', '# Notes\n');
  const repository = `/projects/${(await json(['trust', 'commands'])).id}`;
  await run(['mcp', 'add', 'demo', '--sandbox', 'read-only', '--', process.execPath, everything]);
  await run(['hooks', 'add', 'PostEdit', '--path', '*.js', '--', 'npx', 'prettier', '--write', '{path}']);
  await run(['mcp', 'start', 'demo']);

  for (const [file, text] of Object.entries(kit(everything, '../kit/'))) sample.write(file, text);
  const plugin = sample.path('../kit');
  await run(['plugins', 'install', plugin, '--confirm', (await json(['plugins', 'install', plugin])).confirmation]);

  const addresses = {
    plugins: '/extensions?tab=plugins',
    'mcp-server': '/extensions?server=demo',
    hooks: '/extensions?tab=hooks',
    home: '/',
    'extensions-skills': '/extensions?tab=skills',
    'extensions-web': '/extensions?tab=web',
    ...Object.fromEntries(
      ['projects', 'tasks', 'approvals', 'admin', 'audit', 'evaluation', 'models', 'extensions'].map((name) => [
        name,
        `/${name}`,
      ]),
    ),
    ...Object.fromEntries(sections.map((name) => [`settings-${name}`, `/settings?section=${name}`])),
    overview: project,
    'project-git': `${repository}/git`,
    code: `${project}/code?task=${taskId}&path=src/cart.js`,
    ...Object.fromEntries(
      ['search', 'terminal', 'index', 'assets', 'settings'].map((name) => [`project-${name}`, `${project}/${name}`]),
    ),
    ...Object.fromEntries(panes.map((name) => [`task-${name}`, `${task}?pane=${name}`])),
  };

  for (const look of looks) {
    const { size, theme, language } = look;
    async function capture(screen: string) {
      // Nothing tells that every region of a page has drawn what it fetched.
      await page.waitForTimeout(/^(code|task-changes|project-git)$|terminal$/.test(screen) ? 3000 : 700);
      await expect(page.locator('main .loading')).toHaveCount(0);
      await save(page, screen, look);
    }
    await run(['config', 'set', 'theme', theme]);
    await run(['config', 'set', 'language', language]);
    await page.setViewportSize(size);
    await page.reload();
    for (const [screen, address] of Object.entries(addresses).filter(([screen]) => isWanted(screen))) {
      await goTo(page, address);
      await capture(screen);
    }
    await goTo(page, task);
    for (const [index, tab] of panelTabs.entries()) {
      if (!isWanted(`panel-${tab}`)) continue;
      await page.locator('.panel [role=tablist]').first().getByRole('tab').nth(index).click();
      await capture(`panel-${tab}`);
      await page.locator('.panel .bar').first().getByRole('button').last().click();
    }
    if (!isWanted('palette')) continue;
    await page.keyboard.press('ControlOrMeta+K');
    await capture('palette');
    await page.keyboard.press('Escape');
  }
});
