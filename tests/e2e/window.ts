import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { _electron, test as base, expect, type Page } from '@playwright/test';
import { findElectron } from '../../shared/node/programs.js';
import type { Defer } from '../support/cleanup';
import { createWorkbench, type Workbench, type WorkbenchOptions } from '../support/workbench';

export { expect };
export const onDesktop = process.env.FORGEPILOT_E2E_HOST === 'desktop';
export const noModel = { FORGEPILOT_PROVIDER: undefined, FORGEPILOT_BASE_URL: undefined, FORGEPILOT_MODEL: undefined };

/** Starts `forgepilot serve`, and gives its sign-in URL. */
export async function serve(defer: Defer, workbench: Workbench, args = ['--port', '0'], env = {}) {
  const server = workbench.start(['serve', '--json', ...args], env);
  const exited = once(server, 'exit');
  const stop = async () => void (server.kill(), await exited);
  defer(stop);
  const [line] = await once(createInterface(server.stdout), 'line');
  return { url: JSON.parse(line).url as string, stop };
}

interface Host {
  page: Page;
  /** Answers the dialog that `openDialog` brings up. */
  pickFolder(folder: string, openDialog: () => Promise<void>): Promise<void>;
}

async function openInBrowser(defer: Defer, workbench: Workbench, page: Page): Promise<Host> {
  await page.goto((await serve(defer, workbench)).url);
  return {
    page,
    async pickFolder(folder, openDialog) {
      await openDialog();
      await page.getByLabel('Folder path').fill(folder);
      await page.getByLabel('Folder path').press('Enter');
    },
  };
}

async function openInElectron(defer: Defer, workbench: Workbench, watch: (page: Page) => Promise<void>): Promise<Host> {
  const root = path.resolve(import.meta.dirname, '../..');
  // Playwright would import the package, which starts a download.
  if (!findElectron(root)) throw new Error('Electron\'s binary is missing. Run "npm run fetch-electron".');
  const args = [root, '--lang=en-GB'];
  const app = await _electron.launch({ args, env: JSON.parse(JSON.stringify(workbench.env)) });
  defer(async () => {
    // With a task or a terminal running, the app asks before it quits.
    await app.evaluate(({ dialog }) => {
      dialog.showMessageBox = async () => ({ response: 1, checkboxChecked: false });
    });
    await app.close();
  });
  const page = await app.firstWindow();
  await watch(page);
  return {
    page,
    async pickFolder(folder, openDialog) {
      await app.evaluate(({ dialog }, chosen) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] });
      }, folder);
      await openDialog();
    },
  };
}

/** The regions of the window, and the steps that most tests share. */
function controls({ page, pickFolder }: Host, workbench: Workbench) {
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const app = {
    ...workbench,
    page,
    button,
    conversation: page.getByRole('log', { name: 'Conversation' }),
    change: page.getByRole('region', { name: 'Change', exact: true }),
    dialog: page.getByRole('dialog'),
    card: (name: string) => app.conversation.getByRole('region', { name, exact: true }),
    reaches: (status: string) => expect(page.getByRole('status', { name: 'Task status' })).toHaveText(status),
    openFolder: (folder = workbench.project.root) => pickFolder(folder, () => button('Open a folder').first().click()),
    async choose(label: string, option: string) {
      await page.getByRole('combobox', { name: label }).click();
      await page.getByRole('option', { name: option, exact: true }).click();
    },
    /** For a project that is trusted already. */
    async startTask(goal: string, { mode = '', approvePlan = false } = {}) {
      await app.openFolder();
      await page.getByLabel('What should be done?').fill(goal);
      if (mode) await app.choose('Mode', mode);
      if (approvePlan) await page.getByLabel('Approve the plan in advance').check();
      await button('Start task').click();
    },
  };
  return app;
}

interface Fixtures {
  defer: Defer;
  /** Console errors, uncaught errors and CSP violations. A test fails if any is left in here. */
  faults: string[];
  /** A browser tab that is watched for faults. */
  openTab(): Promise<Page>;
  /** The one way in: the window on a real broker, in a browser or, with FORGEPILOT_E2E_HOST=desktop, in Electron. */
  openWindow(options?: WorkbenchOptions): Promise<ReturnType<typeof controls>>;
}

async function watchForFaults(page: Page, faults: string[]) {
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.stack ?? error.message));
  await page.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) => console.error(`CSP: ${event.violatedDirective}`)),
  );
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async defer({}, use) {
    const cleanUps: Parameters<Defer>[0][] = [];
    await use((cleanUp) => cleanUps.unshift(cleanUp));
    for (const cleanUp of cleanUps) await cleanUp();
  },
  // Needing `defer` makes this end first, before stopping the server can cause errors of its own.
  async faults({ defer: _defer }, use) {
    const faults: string[] = [];
    await use(faults);
    expect(faults).toEqual([]);
  },
  async openTab({ context, faults }, use) {
    await use(async () => {
      const page = await context.newPage();
      await watchForFaults(page, faults);
      return page;
    });
  },
  async openWindow({ defer, faults, openTab }, use) {
    await use(async (options) => {
      const workbench = await createWorkbench(defer, options);
      const host = onDesktop
        ? await openInElectron(defer, workbench, (page) => watchForFaults(page, faults))
        : await openInBrowser(defer, workbench, await openTab());
      return controls(host, workbench);
    });
  },
});
