import { type DesktopBridge, PORT_MESSAGE } from '../../shared/api/desktop-bridge';
import { parseSignIn, RPC_PATH, RPC_SUBPROTOCOL, tokenSubprotocol } from '../../shared/api/web-address';
import { edits, plans } from '../support/model-server';
import { createWorkbench } from '../support/workbench';
import { expect, onDesktop, serve, test } from './window';

test.skip(onDesktop, 'The desktop app has no sign-in link, no server and a native folder dialog.');

/** Chromium logs each refused connection, which is what these tests bring about. */
function forgetRefusals(faults: string[]) {
  const others = faults.filter((fault) => !/^(WebSocket connection to|Failed to load resource)/.test(fault));
  faults.splice(0, faults.length, ...others);
}

test('signing in, losing the connection and catching up', async ({ defer, openTab, faults }) => {
  const workbench = await createWorkbench(defer, { script: { planner: [plans(['greet.js']), plans(['greet.js'])] } });
  const task = await workbench.json(['run', 'Greet politely']);
  const env = { FORGEPILOT_WEB_TOKEN: 'a token with spaces & signs' };
  const server = await serve(defer, workbench, ['--port', '0', '-C', workbench.project.root], env);
  const { origin, port } = new URL(server.url);
  const page = await openTab();
  const signedOut = page.getByRole('heading', { name: 'Open your sign-in link' });

  await page.goto(`${origin}/#/?token=not-the-right-token`);
  await expect(signedOut).toBeVisible();
  await page.goto(server.url);
  await expect(page.getByRole('heading', { name: 'sample app' })).toBeVisible();
  expect(page.url()).not.toContain('token');

  await page.getByRole('main').getByRole('link', { name: 'Greet politely' }).click();
  await page.getByRole('textbox', { name: 'Message' }).fill('An unsent thought');
  await server.stop();
  await expect(page.getByRole('alert').filter({ hasText: 'Connection lost' })).toBeVisible();
  await workbench.json(['reject', task.id, '--message', 'Said while the window was away']);
  await serve(defer, workbench, ['--port', port], env);
  await expect(page.getByRole('alert')).toHaveCount(0);
  await expect(page.getByRole('region', { name: 'Plan', exact: true })).toContainText('Said while the window was away');
  await expect(
    page.getByRole('region', { name: 'Plan, version 2' }).getByRole('button', { name: 'Approve plan' }),
  ).toBeVisible();
  await expect(page.getByRole('textbox', { name: 'Message' })).toHaveValue('An unsent thought');

  const stranger = await openTab();
  await stranger.goto(origin);
  await expect(stranger.getByText('forgepilot serve')).toBeVisible();
  forgetRefusals(faults);
});

test('the folder picker explains a wrong path and browses to a right one', async ({ openWindow }) => {
  const { page, button, dialog, project, openFolder } = await openWindow({ trust: null });
  await openFolder(project.path('missing'));
  await expect(dialog.getByRole('alert')).toContainText('PROJECT_NOT_FOUND');
  await page.getByLabel('Folder path').fill(project.scratch);
  await button('Browse').click();
  await dialog.getByRole('button', { name: 'sample app' }).click();
  await button('Open').click();
  await expect(dialog).toContainText('How far do you trust sample app?');

  await page.keyboard.press('Escape');
  await page.evaluate(() => (location.hash = '/tasks/unknown'));
  await expect(page.getByRole('alert').filter({ hasText: 'TASK_NOT_FOUND' })).toBeVisible();
});

test('a diff that cannot be shown leaves the rest of the task usable', async ({ openWindow, faults }) => {
  const script = { planner: [plans(['greet.js'])], coder: [edits('greet.js', 'Goodbye', 'Hello')] };
  const app = await openWindow({ script });
  await app.page.route('**/monaco-*.js', (route) => route.abort());
  await app.startTask('Greet politely', { approvePlan: true });
  await expect(app.change.getByRole('alert').filter({ hasText: 'Something went wrong' })).toBeVisible();
  await app.reaches('Change ready');
  await expect(app.card('Checks')).toContainText('Passed');
  await expect(app.button('Apply to my files')).toBeEnabled();
  forgetRefusals(faults);
});

test("the page works over the desktop's bridge, relayed here to a real broker", async ({ defer, openTab }) => {
  const workbench = await createWorkbench(defer, { script: { planner: [plans(['greet.js'])] } });
  const { origin, hash } = new URL((await serve(defer, workbench)).url);
  const page = await openTab();
  const relay = {
    address: origin.replace('http', 'ws') + RPC_PATH,
    protocols: [RPC_SUBPROTOCOL, tokenSubprotocol(parseSignIn(hash).token!)],
    portMessage: PORT_MESSAGE,
    announced: workbench.project.root,
    chosen: workbench.project.path('missing'),
  };
  await page.addInitScript(({ address, protocols, portMessage, announced, chosen }) => {
    const forgepilot: DesktopBridge = {
      requestPort() {
        const [socket, { port1, port2 }] = [new WebSocket(address, protocols), new MessageChannel()];
        socket.onmessage = ({ data }) => port1.postMessage(JSON.parse(data));
        port1.onmessage = ({ data }) => socket.send(JSON.stringify(data));
        socket.onopen = () => postMessage(portMessage, '/', [port2]);
      },
      chooseFolder: async () => chosen,
      onOpenFolder: (listener) => listener(announced),
      pathOf: () => announced,
      showWindow() {},
      reportLanguage() {},
      reportUnsaved() {},
    };
    Object.assign(window, { forgepilot });
  }, relay);

  await page.goto(origin);
  await page.getByLabel('What should be done?').fill('Greet politely');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('button', { name: 'Approve plan' })).toBeVisible();
  await page.getByRole('button', { name: 'Open a folder' }).click();
  await expect(page.getByRole('alert').filter({ hasText: 'PROJECT_NOT_FOUND' })).toBeVisible();

  const dataTransfer = await page.evaluateHandle(() => new DataTransfer());
  await dataTransfer.evaluate((transfer) => transfer.items.add(new File([], 'sample app')));
  await page.getByRole('heading', { name: 'Home' }).dispatchEvent('dragenter', { dataTransfer });
  await page.getByText('Drop a folder to open it').dispatchEvent('drop', { dataTransfer });
  await expect(page.getByRole('heading', { name: 'sample app' })).toBeVisible();
});
