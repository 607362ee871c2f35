// Where the browser comes back to after a sign-in.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { ForgeError } from '@shared/errors';

const CALLBACK_PATH = '/callback';
const pageHeaders = { 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store', connection: 'close' };

export class Redirect {
  /** Only an answer that carries it is taken, so no other page or program can end or steer the sign-in. */
  readonly state: string = randomUUID();
  private readonly arrival = Promise.withResolvers<URLSearchParams>();
  private readonly server: Server = createServer(({ url = '' }, response) => {
    const address = URL.parse(url, 'http://localhost');
    if (address?.pathname === CALLBACK_PATH && this.take(address))
      response.writeHead(200, pageHeaders).end('You can close this page, and go back to ForgePilot.');
    else response.writeHead(400, pageHeaders).end('This is not the answer that ForgePilot is waiting for.');
  });

  get answer(): Promise<URLSearchParams> {
    return this.arrival.promise;
  }

  /** Returns the address. Clients with a fixed port are registered under `localhost`, as other tools have it. */
  async listen(fixedPort: number | undefined): Promise<string> {
    await once(this.server.listen(fixedPort ?? 0, '127.0.0.1'), 'listening').catch(() => {
      throw new ForgeError('IO_ERROR', `The sign-in cannot listen on port ${fixedPort ?? 0}.`, {
        detail: 'Close the program that uses it, or give the server another callback port.',
        recoverable: true,
      });
    });
    const { port } = this.server.address() as AddressInfo;
    return `http://${fixedPort ? 'localhost' : '127.0.0.1'}:${port}${CALLBACK_PATH}`;
  }

  /** Returns whether it is the answer to this sign-in. */
  take({ searchParams }: URL): boolean {
    const isAnswer = searchParams.has('code') || searchParams.has('error');
    if (!isAnswer || searchParams.get('state') !== this.state) return false;
    this.arrival.resolve(searchParams);
    return true;
  }

  close(): void {
    this.server.close();
  }
}
