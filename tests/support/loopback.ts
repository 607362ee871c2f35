import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Defer } from './cleanup';

/** On a free port, until the test ends. Returns its origin. */
export async function listenOnLoopback(defer: Defer, server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
