import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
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
  /** The file that `save` hands to the user. */
  download(save: () => Promise<unknown>): Promise<{ name: string; file: string; bytes: Buffer }>;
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
    async download(save) {
      const [download] = await Promise.all([page.waitForEvent('download'), save()]);
      const file = await download.path();
      return { name: download.suggestedFilename(), file, bytes: await readFile(file) };
    },
  };
}

async function openInElectron(defer: Defer, workbench: Workbench, watch: (page: Page) => Promise<void>): Promise<Host> {
  const root = path.resolve(import.meta.dirname, '../..');
  // Playwright would import the package, which starts a download.
  if (!findElectron(root)) throw new Error('Electron\'s binary is missing. Run "npm run fetch-electron".');
  const { viewport, locale, reducedMotion, actionTimeout = 0 } = base.info().project.use;
  const app = await _electron.launch({
    args: [root, `--lang=${locale}`],
    locale,
    // Playwright would turn off what the app relies on.
    chromiumSandbox: true,
    // Without TERM, the app would put a login shell's variables over the test's.
    env: JSON.parse(JSON.stringify({ ...workbench.env, TERM: 'xterm', ELECTRON_RUN_AS_NODE: undefined })),
  });
  defer(async () => {
    // With a task or a terminal running, the app asks before it quits.
    await app.evaluate(({ dialog }) => {
      dialog.showMessageBox = async () => ({ response: 1, checkboxChecked: false });
    });
    await app.close();
  });
  const page = await app.firstWindow();
  // The configuration reaches only a browser's pages by itself.
  page.setDefaultTimeout(actionTimeout);
  await page.setViewportSize(viewport!);
  await page.emulateMedia({ reducedMotion });
  await page.waitForURL('forgepilot://app/**');
  await watch(page);
  // So that its start is watched too.
  await page.reload();
  return {
    page,
    async pickFolder(folder, openDialog) {
      await app.evaluate(({ dialog }, chosen) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] });
      }, folder);
      await openDialog();
    },
    async download(save) {
      const file = path.join(workbench.project.scratch, `download-${crypto.randomUUID()}`);
      // An item that has a path brings up no dialog.
      const pending = await app.evaluateHandle(
        ({ session }, target) => ({
          name: new Promise<string>((resolve, reject) =>
            session.defaultSession.once('will-download', (_event, item) => {
              const name = item.getFilename();
              item.setSavePath(target);
              item.once('done', (_done, state) => (state === 'completed' ? resolve(name) : reject(new Error(state))));
            }),
          ),
        }),
        file,
      );
      await save();
      return { name: await pending.evaluate(({ name }) => name), file, bytes: await readFile(file) };
    },
  };
}

/** The regions of the window, and the steps that most tests share. */
function controls({ page, pickFolder, download }: Host, workbench: Workbench) {
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const app = {
    ...workbench,
    page,
    button,
    download,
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
