import type { WebSocketRoute } from '@playwright/test';
import { calls, plans } from '../support/model-server';
import { greeter } from '../support/project';
import { expectAccessible } from './accessibility';
import { expect, onDesktop, test } from './window';

const files = {
  ...greeter,
  // Tries to set the clipboard, and asks the terminal for its status.
  'query.sh': `stty -icanon -echo; printf '\\033]52;c;c3RvbGVu\\007\\033[5n'; answer=$(head -c 4); stty sane; echo "answered \${answer#??}"`,
  'server.js': "console.log('\\x1b[32mListening\\x1b[0m'); require('http').createServer().listen(4101)",
};

test('a shell runs, survives a reload, and can be searched, saved, cleared and ended', async ({ openWindow }) => {
  const app = await openWindow({
    files,
    env: { SHELL: '/bin/sh', ENV: undefined, PS1: 'ready> ' },
    script: {
      planner: [plans(['greet.js'], ['node server.js'])],
      coder: [
        calls('run_command', { program: 'node', args: ['server.js'], background: true, port: 4101 }),
        calls('run_command', { program: 'node', args: ['unplanned.js'] }),
      ],
    },
  });
  const { page, button, dialog } = app;
  const screen = page.locator('.xterm-rows:visible');
  const status = page.getByRole('status', { name: 'Terminal status' });
  const tabs = page.getByRole('tablist', { name: 'Terminals' }).getByRole('tab');
  const input = page.getByRole('textbox', { name: /^Terminal sh/ });
  async function run(line: string, answer: string | RegExp) {
    await expect(input).toBeFocused();
    await expect(screen).toContainText(/ready>\s*$/);
    await page.keyboard.type(line);
    await page.keyboard.press('Enter');
    await expect(screen).toContainText(answer);
  }
  const colourOf = (text: string) => screen.getByText(text, { exact: true });

  await app.openFolder();
  await page.getByRole('link', { name: 'Terminal', exact: true }).click();
  await run(`kept=$((6 * 7)); printf '\\033[31m%s\\033[0m\\n' failure$kept`, 'failure42');
  await expect(colourOf('failure42')).toHaveCSS('color', 'rgb(189, 42, 50)');
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(colourOf('failure42')).toHaveCSS('color', 'rgb(255, 138, 140)');

  await test.step('find, copy and paste', async () => {
    await page.keyboard.press('ControlOrMeta+f');
    await page.getByRole('textbox', { name: 'Find', exact: true }).fill('FAILURE42');
    await expect(page.getByRole('search').getByRole('status')).toHaveText('1 of 1');
    await expectAccessible(page, 'terminal');
    await button('Add the selection to the conversation').click();
    await button('Copy the selection').click();
    await button('Close the search').click();
    await run('sh query.sh', 'answered 0n');
    await expect(screen).toContainText(/ready>\s*$/);
    await page.keyboard.type('echo pasted-');
    await page.keyboard.press('ControlOrMeta+v');
    await page.keyboard.press('Enter');
    await expect(screen).toContainText(/pasted-failure42\s*pasted-failure42/);
  });

  const sockets: WebSocketRoute[] = [];
  await page.routeWebSocket(/./, (socket) => void (socket.connectToServer(), sockets.push(socket)));

  await test.step('a replay answers no query', async () => {
    await page.reload();
    await expect(screen).toContainText('answered 0n');
    await run('echo still$kept', 'still42');
  });

  await test.step('a lost connection loses and repeats nothing', async () => {
    if (onDesktop) return;
    await run('echo waiting$kept; until [ -e go ]; do sleep 0.1; done; echo meanwhile$kept', 'waiting42');
    await sockets.at(-1)!.close();
    app.project.write('go', '');
    await expect(screen).toContainText(/waiting42\s*meanwhile42\s*ready>/);
    await expect(colourOf('failure42')).toHaveCount(1);
  });

  await test.step('the shell has the size of the screen', async () => {
    const before = await screen.locator('> div').count();
    await run(
      `echo sized$kept; until [ $(stty size | cut -d' ' -f1) -lt ${before} ]; do sleep 0.1; done; echo less$kept`,
      'sized42',
    );
    await app.run(['config', 'set', 'terminalFontSize', '15']);
    await page.reload();
    await expect(screen).toHaveCSS('font-size', '15px');
    await expect(screen).toContainText('less42');
  });

  await test.step('a link asks first', async () => {
    await run(`printf '\\033]8;;https://example.invalid/x\\007%s\\033]8;;\\007\\n' docs$kept`, 'docs42');
    await expect(screen).toContainText(/docs42\s*ready>\s*$/);
    await colourOf('docs42').hover({ force: true });
    await expect(page.locator('.xterm-cursor-pointer')).toHaveCount(1);
    await colourOf('docs42').click({ force: true });
    await expect(dialog).toContainText('https://example.invalid/x');
    await button('Cancel').click();
  });

  await test.step('a clear lasts, and the saved output is whole', async () => {
    await button('Clear the terminal').click();
    await expect(screen).toHaveText(/^ready>\s*$/);
    await run('echo after$kept', 'after42');
    await page.reload();
    await expect(screen).toHaveText(/^ready> echo after\$kept\s*after42/);
    const { bytes } = await app.download(() => button('Save the output').click());
    expect(bytes.toString()).toMatch(/\nfailure42\n.*\nafter42\n/s);
  });

  await test.step('tabs, from the keyboard', async () => {
    await page.keyboard.press('ControlOrMeta+Shift+Backquote');
    await expect(tabs).toHaveText(['sh', 'sh 2']);
    await run('sleep 1000', 'sleep 1000');
    await expect(tabs.last()).toContainText('sleep');
    await page.keyboard.press('Alt+PageUp');
    await run('echo first$kept', 'first42');
    await page.keyboard.press('Alt+PageDown');
    await expect(page.getByRole('textbox', { name: /^Terminal sh 2/ })).toBeFocused();
    await page.keyboard.press('Shift+Escape');
    await expect(tabs.last()).toBeFocused();
    await page.keyboard.press('Delete');
    await expect(dialog).toContainText('sleep is still running');
    await button('End and close').click();
    await expect(tabs).toHaveText(['sh']);
    await run('exit 3', 'exit 3');
    await expect(status).toHaveText('Exit code 3');
  });

  await test.step("a task's commands and its worktree", async () => {
    await page.getByRole('link', { name: 'Overview', exact: true }).click();
    await page.getByLabel('What should be done?').fill('Try the server');
    await page.getByLabel('Approve the plan in advance').check();
    await button('Start task').click();
    await expect(page.getByRole('list', { name: 'Background jobs' })).toContainText('node server.js');
    expect(app.model.transcript('planner')).toContain('failure42');
    await page.getByRole('tab', { name: 'Terminal', exact: true }).click();
    await page.getByRole('tab', { name: 'node server.js' }).click();
    await expect(colourOf('Listening')).toHaveCSS('color', 'rgb(95, 207, 142)');
    await expect(page.getByRole('textbox', { name: 'Output of node server.js' })).not.toBeEditable();
    await expect(status).toHaveText('Running');
    await button('New terminal in the worktree').click();
    await run('basename "$(dirname "$PWD")"', 'worktrees');
    await expectAccessible(page, 'terminal panel');
    await button('Kill the terminal').click();
    await expect(status).toHaveText('Killed');
  });
});
