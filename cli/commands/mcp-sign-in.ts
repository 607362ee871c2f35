import type { Command } from 'commander';
import type { McpLaunch, McpOAuth, McpServer } from '@shared/domain/mcp';
import { oauthOf } from '@shared/domain/mcp-launch';
import { MAX_PORT } from '@shared/domain/mcp-terms';
import { hasCode, toErrorData } from '@shared/errors';
import { openBrowser } from '../browser';
import { UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { printToStderr } from '../terminal/output';
import { askLine } from '../terminal/prompt';
import { dim, green, lines, paragraphs, red } from '../terminal/text';
import { describeSteps } from '../views/next-steps';
import { type McpScope, scopeHere } from './mcp-scope';

export interface ClientOptions {
  clientId?: string;
  clientSecret?: string;
  scope?: string;
  callbackPort?: string;
}

interface LoginOptions {
  browser: boolean;
  wait: boolean;
  paste?: string;
}

export function withClientOptions(command: Command): Command {
  return command
    .option('--client-id <id>', 'for signing in, where the server lets no client register itself')
    .option('--client-secret <secret>', "that client's secret, or ${VARIABLE}")
    .option('--scope <scopes>', 'to ask for when signing in, with spaces between them')
    .option('--callback-port <port>', "of that client's redirect, http://localhost:PORT/callback");
}

/** An empty option takes the former value out. */
export function clientOf(options: ClientOptions, launch: McpLaunch): McpOAuth | undefined {
  const former = launch.transport === 'http' ? launch.oauth : undefined;
  const callbackPort = Number(options.callbackPort ?? former?.callbackPort ?? 0);
  if (!Number.isInteger(callbackPort) || callbackPort < 0 || callbackPort > MAX_PORT)
    throw new UsageError('--callback-port is not valid.', `Give a number from 1 to ${MAX_PORT}.`);
  const { clientId = former?.clientId, clientSecret = former?.clientSecret, scope = former?.scope } = options;
  const oauth = oauthOf({ clientId, clientSecret, scope, callbackPort });
  if (oauth && launch.transport !== 'http')
    throw new UsageError('An option does not fit this kind of server.', 'Signing in is for a server at an address.');
  return oauth;
}

/** Until the sign-in has ended, which a wrong address does not do. Ctrl-C cancels it. */
async function takePastes({ broker, projectId }: McpScope, name: string, signal: AbortSignal): Promise<void> {
  for (;;) {
    const text = await askLine('If the browser is on another machine, paste the address at which it ends:', { signal });
    if (signal.aborted) return;
    if (text === null) return void (await broker.call('mcp.cancelSignIn', { name, projectId }));
    if (!text) continue;
    try {
      return void (await broker.call('mcp.finishSignIn', { name, projectId, text }));
    } catch (error) {
      if (!hasCode(error, 'INVALID_INPUT')) return;
      const { message, detail } = toErrorData(error);
      printToStderr(lines(red(message), detail));
    }
  }
}

async function login(invocation: Invocation, name: string, { browser, wait, paste }: LoginOptions): Promise<void> {
  const scope = await scopeHere(invocation);
  const { broker, projectId } = scope;
  const named = { name, projectId };
  const report = (server: McpServer): void =>
    invocation.report(server, () =>
      paragraphs(
        `${green('✓')} Signed in to ${server.name}.`,
        describeSteps([[`mcp start ${name}`, 'list its tools']]),
      ),
    );
  if (paste !== undefined) return report(await broker.call('mcp.finishSignIn', { ...named, text: paste }));

  invocation.hint(`Asking ${name} where to sign in…`);
  const { url } = await broker.call('mcp.signIn', named);
  const invitation = lines('Open this page to sign in, within ten minutes:', url);
  if (!wait) {
    const steps = describeSteps([
      [`mcp login ${name} --paste 'ADDRESS'`, 'finish, if the browser is on another machine'],
    ]);
    return invocation.report({ url }, () => paragraphs(invitation, steps));
  }
  printToStderr(invitation);
  const ended = new AbortController();
  if (invocation.interactive) {
    if (browser) openBrowser(url);
    // Whatever goes wrong there also ends the wait below.
    takePastes(scope, name, ended.signal).catch(() => {});
  }
  report(await broker.call('mcp.awaitSignIn', named).finally(() => ended.abort()));
}

async function logout(invocation: Invocation, name: string): Promise<void> {
  const { broker, projectId } = await scopeHere(invocation);
  const { revoked } = await broker.call('mcp.signOut', { name, projectId });
  invocation.report({ revoked }, () =>
    lines(
      `${green('✓')} Signed out of ${name}.`,
      !revoked && dim("No token was withdrawn at the server. Its account settings can end ForgePilot's access."),
    ),
  );
}

export function addMcpSignInCommands(mcp: Command): void {
  mcp
    .command('login')
    .description('sign in to a server with OAuth')
    .argument('<name>')
    .option('--no-browser', 'only print the page to open')
    .option('--no-wait', 'print it and return; the sign-in goes on for ten minutes')
    .option('--paste <address>', 'finish one with the address at which the browser ended')
    .action(action(login));
  mcp.command('logout').description('sign out, and delete its tokens').argument('<name>').action(action(logout));
}
