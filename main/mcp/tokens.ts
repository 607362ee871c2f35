// The use of a grant, and the requests that the shared worker makes about one.
import { randomUUID } from 'node:crypto';
import { isLoopback } from '@shared/node/loopback';
import type { McpErrand } from '@shared/workers/exec-mcp';
import type { Services } from '../services';
import { addressRulesFor } from '../web/rules';
import { inGrantTurn, readGrant, writeGrant } from './grants';
import { listeners } from './host';
import { announcerFor } from './launch';
import type { Placement } from './placement';

/** The server names the addresses of its sign-in, so it must not lead to a private one that the user did not choose. */
export async function withErrand<Value>(
  services: Services,
  placement: Placement,
  serverUrl: string,
  work: (errand: McpErrand) => Promise<Value>,
): Promise<Value> {
  const { caller, server } = placement;
  const url = new URL(serverUrl);
  const own = isLoopback(url.hostname) ? ['localhost', '127.0.0.0/8', '[::1]'] : [url.hostname];
  const { denied, listed } = await addressRulesFor(services, caller);
  const key = randomUUID();
  listeners.set(key, { announce: announcerFor(services, placement) });
  try {
    return await work({ key, name: server.name, proxy: caller.proxy, rules: { denied, listed: [...listed, ...own] } });
  } finally {
    listeners.delete(key);
  }
}

/** The token for that address, and for no other. `refused` is one that the server has just turned down. */
export function tokenFor(
  services: Services,
  placement: Placement,
  serverUrl: string,
  refused: string | undefined,
): Promise<string | undefined> {
  const { server } = placement;
  const { tenant } = placement.caller.identity;
  return inGrantTurn(server, async () => {
    const grant = await readGrant(services, tenant, server);
    if (grant?.serverUrl !== serverUrl) return undefined;
    if (grant.accessToken !== refused) return grant.accessToken;
    const renewed = await withErrand(services, placement, serverUrl, (errand) =>
      services.supervisor.exec(null).call('mcpRefreshGrant', { errand, grant }),
    );
    await writeGrant(services, tenant, server, renewed);
    return renewed?.accessToken;
  });
}
