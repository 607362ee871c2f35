import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

type Route = (response: ServerResponse, request: IncomingMessage) => unknown;

export const serves =
  (body: string | Buffer, type = 'text/html', headers = {}): Route =>
  (response) =>
    response.writeHead(200, { 'content-type': type, ...headers }).end(body);
export const servesJson = (value: unknown) => serves(JSON.stringify(value), 'application/json');
export const redirects =
  (location: string): Route =>
  (response) =>
    response.writeHead(302, { location }).end();

/** A web site on loopback, by path. `routes` may be added to while it runs. */
export async function startSite(defer: (end: () => Promise<void>) => void, routes: Record<string, Route> = {}) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const route = routes[new URL(request.url!, 'http://site').pathname];
    if (route) route(response, request);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(async () => {
    server.close().closeAllConnections();
    await once(server, 'close');
  });
  const { port } = server.address() as AddressInfo;
  return { server, routes, requests, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}
