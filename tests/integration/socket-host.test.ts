import { once } from 'node:events';
import fs from 'node:fs';
import { createConnection, createServer } from 'node:net';
import path from 'node:path';
import { findBroker } from '@shared/node/broker-client';
import { addressFile, readSocketAddress, receivesKey, runFolder } from '@shared/node/socket-address';
import { socketChannel } from '@shared/node/socket-channel';
import { expect, onTestFinished, test } from 'vitest';
import { listenOnSocket } from '../../main/hosts/socket';
import { tempFolder } from '../support/project';

/** A socket whose clients get each of their messages back. */
async function echoing(dataFolder = tempFolder(onTestFinished)) {
  const server = await listenOnSocket({ attach: (channel) => channel.listen(channel.send, () => {}) }, dataFolder);
  onTestFinished(() => server.close());
  const address = (await readSocketAddress(dataFolder))!;

  async function connect(key = address.clientKey) {
    const socket = createConnection(address.path);
    onTestFinished(() => void socket.destroy());
    const channel = socketChannel(socket);
    socket.write(key);
    const isAdmitted = await receivesKey(socket, address.brokerKey);
    const heard: unknown[] = [];
    const closed = new Promise<void>((resolve) => channel.listen((message) => heard.push(message), resolve));
    return { socket, channel, isAdmitted, heard, closed };
  }
  return { server, address, dataFolder, connect };
}

test('messages arrive whole, however their bytes are cut', async () => {
  const { socket, channel, heard } = await (await echoing()).connect();
  const bytes = Buffer.from('"你好"\n{"a":1}\n');
  for (const byte of bytes) await new Promise((resolve) => socket.write(Buffer.of(byte), resolve));
  const large = 'line\n'.repeat(1_000_000);
  channel.send(large);
  await expect.poll(() => heard.length, { timeout: 20_000 }).toBe(3);
  expect(heard).toEqual(['你好', { a: 1 }, large]);
});

test.each([
  ['is not JSON', 'nonsense\n'],
  ['has no end', 'x'.repeat(33 * 1024 * 1024)],
])('a message that %s ends its own connection and no other', async (_what, bytes) => {
  const { connect } = await echoing();
  const [bad, good] = [await connect(), await connect()];
  bad.socket.write(bytes);
  await bad.closed;
  good.channel.send('still here');
  await expect.poll(() => good.heard).toEqual(['still here']);
});

test('a client without the key is never attached', async () => {
  const { connect, server } = await echoing();
  expect((await connect('0'.repeat(64))).isAdmitted).toBe(false);
  expect(server.admittedCount).toBe(0);
});

test("whatever answers at a dead broker's address is not taken for the broker", async () => {
  const { server, address, dataFolder } = await echoing();
  await server.close();
  const stranger = createServer((socket) => socket.on('error', () => {}).write('0'.repeat(64)));
  await once(stranger.listen(address.path), 'listening');
  onTestFinished(() => void stranger.close());
  expect(await findBroker(dataFolder)).toBeNull();
});

test('the socket of a deep data folder lies in a private folder, which goes with it', async () => {
  const { address, connect, server } = await echoing(path.join(tempFolder(onTestFinished), 'deep'.repeat(40)));
  expect((await connect()).isAdmitted).toBe(true);
  expect(fs.statSync(path.dirname(address.path)).mode & 0o777).toBe(0o700);
  await server.close();
  expect(fs.existsSync(path.dirname(address.path))).toBe(false);
});

test('a folder that others can enter is refused by both sides', async () => {
  const { dataFolder } = await echoing();
  fs.chmodSync(runFolder(dataFolder), 0o755);
  await expect(findBroker(dataFolder)).rejects.toThrow('belongs to you alone');
  await expect(listenOnSocket({ attach() {} }, dataFolder)).rejects.toThrow('belongs to you alone');
});

test('a link to a data folder leads to its broker, and a copy does not', async () => {
  const { dataFolder, address } = await echoing();
  const [link, copy] = ['link', 'copy'].map((name) => path.join(tempFolder(onTestFinished), name));
  fs.symlinkSync(dataFolder, link);
  fs.mkdirSync(runFolder(copy), { recursive: true, mode: 0o700 });
  fs.copyFileSync(addressFile(dataFolder), addressFile(copy));
  expect(await readSocketAddress(link)).toEqual(address);
  expect(await readSocketAddress(copy)).toBeNull();
});
