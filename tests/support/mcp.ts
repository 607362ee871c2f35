import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import type { McpDefinition } from '@shared/domain/mcp';
import type { Defer } from './cleanup';

const entryOf = (name: string) =>
  path.resolve(import.meta.dirname, `../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

export const [everything, filesystem] = [entryOf('everything'), entryOf('filesystem')];
export const awkward = path.join(import.meta.dirname, 'awkward-mcp-server.js');

/** The sandbox empties /tmp, where these sources and their Node may be, but for what a variable names. */
export const visibleInSandbox = {
  SERVERS: path.resolve(import.meta.dirname, '../../node_modules'),
  RUNTIME: path.resolve(process.execPath, '../..'),
};

/** The time limit is far beyond what a busy machine needs. */
export function local(args: string[], env: Record<string, string> = {}): McpDefinition {
  const pairs = Object.entries(env).map(([name, text]) => ({ name, text }));
  return {
    launch: { transport: 'stdio', command: process.execPath, args, env: pairs },
    autoStart: true,
    timeoutSeconds: 600,
  };
}

export function remote(url: string, headers: { name: string; text: string }[] = []): McpDefinition {
  return { launch: { transport: 'http', url, headers }, autoStart: true, timeoutSeconds: 600 };
}

/** The package would listen on every interface and not tell its port, so its `listen` is given both. */
const onLoopback = `
  import net from 'node:net';
  const { listen } = net.Server.prototype;
  net.Server.prototype.listen = function () {
    return listen.call(this, 0, '127.0.0.1', () => console.log('port ' + this.address().port));
  };`;

/** The official test server over Streamable HTTP. Returns its address. */
export async function serveEverything(defer: Defer) {
  const preload = `data:text/javascript,${encodeURIComponent(onLoopback)}`;
  const child = spawn(process.execPath, ['--import', preload, everything, 'streamableHttp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  defer(async () => void (child.kill('SIGKILL'), await exited));
  const port = await new Promise((resolve) =>
    createInterface(child.stdout).on('line', (line) => line.startsWith('port ') && resolve(line.slice(5))),
  );
  return `http://127.0.0.1:${port}/mcp`;
}

/** The awkward server notes its own id and its child's in this file. */
export const pidsIn = (file: string) => fs.readFileSync(file, 'utf8').trim().split('\n').map(Number);
