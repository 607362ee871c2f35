import { randomBytes } from 'node:crypto';
import path from 'node:path';
import type { Command } from 'commander';
import { signInUrl } from '@shared/api/web-address';
import { ForgeError } from '@shared/errors';
import { openBrowser } from '../browser';
import { startDesktopApp } from '../desktop-app';
import { drive } from '../drive/drive';
import { type ExitCode, exitCodes } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { parsePublicUrl, warnOfExposure } from '../serve-address';
import { print, printToStderr } from '../terminal/output';
import { bold, cyan, dim, lines, yellow } from '../terminal/text';
import { describeSteps } from '../views/next-steps';
import { wholeNumber } from './options';

const LOOPBACK = '127.0.0.1';
/** Fixed, so that an SSH forward can be set up in advance. */
const DEFAULT_PORT = 7437;
/** A browser keeps drafts and sizes by port, so `open` comes back to the same one while it is free. */
const OPEN_PORT = 7438;
const MAX_PORT = 65_535;

interface ServeOptions {
  host: string;
  port: number;
  publicUrl?: string;
}

function webToken(): string {
  const token = process.env.FORGEPILOT_WEB_TOKEN?.trim() || randomBytes(24).toString('base64url');
  // It has to fit in an Authorization header, and be too long to guess.
  if (/^[ -~]{16,512}$/.test(token)) return token;
  throw new ForgeError('INVALID_INPUT', 'FORGEPILOT_WEB_TOKEN must be 16 to 512 printable ASCII characters.', {
    detail: 'Choose another, or unset it to get a random one.',
  });
}

interface Addresses {
  /** Opens the workbench signed in. */
  url: string;
  /** Where a reverse proxy is to pass requests; only with a public URL. */
  upstream?: string;
}

async function startServing(invocation: Invocation, options: ServeOptions, folder?: string): Promise<Addresses> {
  const { host, port, publicUrl } = options;
  const token = webToken();
  const { origin } = await (await invocation.broker()).call('system.serve', { host, port, token, publicUrl });
  return { url: signInUrl(publicUrl ?? origin, token, folder), ...(publicUrl && { upstream: origin }) };
}

/** The server lasts as long as this command's connection. */
async function serveUntilStopped(invocation: Invocation, { url, upstream }: Addresses): Promise<void> {
  const stopped = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  invocation.report({ url, upstream }, () =>
    lines(
      `${bold('ForgePilot is at')} ${cyan(url)}`,
      ...(upstream ? [`The proxy must pass requests to ${upstream}.`] : []),
      dim('Whoever has this address can act as you. Ctrl-C stops it.'),
    ),
  );
  const { closed } = await invocation.broker();
  if (await Promise.race([stopped, closed])) return;
  throw new ForgeError('PROCESS_EXITED', 'The broker stopped, and the workbench with it.', {
    detail: 'Run this command again.',
    recoverable: true,
  });
}

async function serve(invocation: Invocation, options: ServeOptions): Promise<void> {
  const project = await invocation.openNamedProject();
  const addresses = await startServing(invocation, options, project?.path);
  const warning = warnOfExposure(options.host, options.publicUrl);
  if (warning) printToStderr(yellow(warning));
  await serveUntilStopped(invocation, addresses);
}

async function open(invocation: Invocation, dir: string | undefined): Promise<void> {
  const named = dir === undefined ? invocation.namedFolder : path.resolve(invocation.namedFolder ?? '.', dir);
  const folder = named === undefined ? undefined : (await invocation.openProject(named)).path;
  // The desktop app takes the place of the broker that checked the folder.
  invocation.close();
  const obstacle = await startDesktopApp(invocation.dataFolder, folder);
  if (obstacle === null) return invocation.report({ url: null }, () => 'ForgePilot is opening in its own window.');

  printToStderr(`Using the browser instead of the desktop app: ${obstacle}.`);
  const serveOn = (port: number): Promise<Addresses> => startServing(invocation, { host: LOOPBACK, port }, folder);
  const { url } = await serveOn(OPEN_PORT).catch(() => serveOn(0));
  openBrowser(url);
  await serveUntilStopped(invocation, { url });
}

async function demo(invocation: Invocation): Promise<ExitCode> {
  const broker = await invocation.broker();
  const { project, goal } = await broker.call('projects.openDemo', {});
  if (!invocation.json) {
    print(yellow('This demo uses a scripted model: its replies were written in advance.'));
    print(dim('The rest is real: the worktree, the edits, the checks and the apply, on a copy of a sample project.\n'));
  }
  const task = await broker.call('tasks.create', { projectId: project.id, goal, approvePlan: true, apply: true });
  const exitCode = await drive(invocation, task, { unattended: true });
  if (!invocation.json && exitCode === exitCodes.done) {
    const steps = describeSteps(
      [
        ['models add', 'choose a real model'],
        ['run -C PROJECT "…"', 'start a task'],
      ],
      'On your own code',
    );
    print(`\n${steps}`);
  }
  return exitCode;
}

export function addWorkbenchCommands(program: Command): void {
  program
    .command('open')
    .description('open the desktop app, or the browser where it cannot start')
    .argument('[dir]', 'a project to open')
    .action(action(open));
  program
    .command('serve')
    .description('serve the workbench and the REST API over HTTP')
    .option('--port <number>', 'the port; 0 picks a free one', wholeNumber(MAX_PORT), DEFAULT_PORT)
    .option('--host <address>', 'the address to listen on; beyond loopback there is no TLS', LOOPBACK)
    .option(
      '--public-url <url>',
      'the address of a reverse proxy in front, such as https://forge.example.com',
      parsePublicUrl,
    )
    .action(action(serve));
  program.command('demo').description('run a whole task on a sample, with a scripted model').action(action(demo));
}
