// The user's signing in to a server, and out of it.
import type { Caller } from '@shared/domain/caller';
import type { McpServer } from '@shared/domain/mcp';
import { maySignIn } from '@shared/domain/mcp-launch';
import { ForgeError, toErrorData } from '@shared/errors';
import { keychain } from '../models/keychain';
import type { Services } from '../services';
import { activityOf } from './activity';
import { requireAddress } from './definition';
import { inGrantTurn, readGrant, writeGrant } from './grants';
import { fillLaunch } from './launch';
import type { Placement } from './placement';
import { stopInTasks, stopStarted } from './running';
import type { SavedServer } from './saved';
import { withErrand } from './tokens';

interface Attempt {
  /** The worker's name for it. */
  key: string;
  done: Promise<void>;
  isWaiting: boolean;
}

/** The last one of each server, by its id. It stays, for a client that asks for its end after that has come. */
const attempts = new Map<string, Attempt>();

const placementOf = (caller: Caller, server: SavedServer, projectId: string | undefined): Placement => ({
  caller,
  server,
  projectId,
  taskId: null,
  worktree: null,
});

export function signInStateOf(server: SavedServer): McpServer['signIn'] {
  if (!maySignIn(server.definition.launch)) return null;
  if (attempts.get(server.id)?.isWaiting) return 'waiting';
  if (activityOf(server).wantedScope !== null) return 'wanted';
  return server.grant ? 'signedIn' : 'signedOut';
}

function requireAttempt({ id, name }: SavedServer): Attempt {
  const attempt = attempts.get(id);
  if (attempt) return attempt;
  throw new ForgeError('INVALID_INPUT', `No sign-in to "${name}" is under way.`, {
    detail: `Begin one with "forgepilot mcp login ${name}".`,
  });
}

/** Returns once its port is free again. */
export async function cancelSignIn({ supervisor }: Services, { id }: SavedServer): Promise<void> {
  const attempt = attempts.get(id);
  attempts.delete(id);
  if (!attempt?.isWaiting) return;
  await supervisor.exec(null).call('mcpCancelSignIn', { key: attempt.key });
  await attempt.done.catch(() => {});
}

/** Returns the page for the user's browser. The sign-in then goes on by itself. */
export async function beginSignIn(
  services: Services,
  caller: Caller,
  server: SavedServer,
  projectId: string | undefined,
): Promise<string> {
  const { supervisor, redactor, audit } = services;
  const { tenant } = caller.identity;
  const placement = placementOf(caller, server, projectId);
  const { launch } = await fillLaunch(services, placement);
  if (launch.transport !== 'http' || !maySignIn(launch)) {
    throw new ForgeError('INVALID_INPUT', `The MCP server "${server.name}" has no sign-in.`, {
      detail: 'That is for a server at an address, without an Authorization header of its own.',
    });
  }
  requireAddress(launch.url);
  if (!(await keychain.isAvailable())) {
    throw new ForgeError('KEYCHAIN_UNAVAILABLE', 'Signing in needs a keychain, and there is none, or it is locked.', {
      detail:
        'Unlock it or, on Linux, start a Secret Service such as GNOME Keyring. ' +
        'Or send a token from a variable in an Authorization header.',
      recoverable: true,
    });
  }
  await cancelSignIn(services, server);
  const { wantedScope } = activityOf(server);
  const moreScope = wantedScope ? `${(await readGrant(services, tenant, server))?.scope ?? ''} ${wantedScope}` : '';

  const exec = supervisor.exec(null);
  const page = Promise.withResolvers<string>();
  const attempt: Attempt = { key: '', done: Promise.resolve(), isWaiting: true };
  attempts.set(server.id, attempt);
  attempt.done = withErrand(services, placement, launch.url, async (errand) => {
    if (attempts.get(server.id) !== attempt) throw new ForgeError('CANCELLED', 'The sign-in was cancelled.');
    attempt.key = errand.key;
    page.resolve(await exec.call('mcpBeginSignIn', { ...errand, launch, moreScope }));
    const grant = await exec.call('mcpAwaitSignIn', { key: errand.key });
    const reason = JSON.stringify({ issuer: grant.authorizationServerUrl, scope: grant.scope });
    const entry = { runId: null, action: 'mcp.signedIn', resource: server.name, reason };
    await audit.record(caller.identity, { ...entry, decision: 'allow' });
    await inGrantTurn(server, () => writeGrant(services, tenant, server, grant));
    Object.assign(activityOf(server), { wantedScope: null, error: null });
    // A task that had to go on without it starts it anew.
    await stopInTasks(server.id, ({ state }) => state !== 'failed');
  })
    .catch((cause: unknown) => {
      const error = toErrorData(cause);
      throw ForgeError.from({ ...error, message: redactor.redact(error.message) });
    })
    .finally(() => (attempt.isWaiting = false));
  attempt.done.catch(page.reject);
  return page.promise;
}

/** `address` is where a browser on another machine has ended. */
export async function awaitSignIn({ supervisor }: Services, server: SavedServer, address?: string): Promise<void> {
  const { key, done, isWaiting } = requireAttempt(server);
  if (address !== undefined && isWaiting) await supervisor.exec(null).call('mcpPasteRedirect', { key, address });
  await done;
}

/** The tokens are deleted here in any case. Returns whether the authorization server has withdrawn them too. */
export async function signOut(
  services: Services,
  caller: Caller,
  server: SavedServer,
  projectId: string | undefined,
): Promise<boolean> {
  const { tenant } = caller.identity;
  await cancelSignIn(services, server);
  activityOf(server).wantedScope = null;
  if (!server.grant) return false;
  await Promise.all([stopStarted(server), stopInTasks(server.id)]);
  const grant = await inGrantTurn(server, async () => {
    const held = await readGrant(services, tenant, server).catch(() => null);
    await writeGrant(services, tenant, server, null);
    return held;
  });
  if (!grant) return false;
  return withErrand(services, placementOf(caller, server, projectId), grant.serverUrl, (errand) =>
    services.supervisor.exec(null).call('mcpRevokeGrant', { errand, grant }),
  ).catch(() => false);
}
