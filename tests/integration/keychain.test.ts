import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test, vi } from 'vitest';
import which from 'which';
import { startBench } from '../support/client';
import { tempFolder, textOfAllFiles } from '../support/project';

const hasKeyring = ['dbus-daemon', 'gnome-keyring-daemon'].every((name) => which.sync(name, { nothrow: true }));

/** A real GNOME Keyring on a bus of its own, which can start no other service. Returns the bus's address. */
async function startKeyring() {
  const home = tempFolder(onTestFinished);
  const config = path.join(home, 'bus.conf');
  const policy = '<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>';
  fs.writeFileSync(
    config,
    `<busconfig><listen>unix:path=${home}/bus</listen><policy context="default">${policy}</policy></busconfig>`,
  );
  const start = (program, args, more = {}) => {
    const child = spawn(program, args, { env: { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home, ...more } });
    const exited = once(child, 'exit');
    onTestFinished(async () => void (child.kill(), await exited));
    return child;
  };
  const bus = start('dbus-daemon', ['--nofork', '--print-address', `--config-file=${config}`]);
  const [address] = await once(createInterface(bus.stdout), 'line');
  start('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], {
    DBUS_SESSION_BUS_ADDRESS: address,
  }).stdin.end('password');
  return address;
}

test.runIf(hasKeyring)('a key goes to the keychain, outlives the broker, and is in no file of ours', async () => {
  const noModel = { FORGEPILOT_PROVIDER: undefined, FORGEPILOT_BASE_URL: undefined, FORGEPILOT_MODEL: undefined };
  const { client, model, home, run } = await startBench({
    env: { ...noModel, DBUS_SESSION_BUS_ADDRESS: await startKeyring() },
  });
  const draft = {
    provider: 'openai',
    baseUrl: model.url,
    model: 'test-model',
    apiKey: ' kept-in-the-keychain\n',
  } as const;
  // The keyring gives no sign of when it has taken its name on the bus.
  const saved = await vi.waitFor(() => client.call('models.save', { draft }), { timeout: 30_000, interval: 200 });
  expect(saved).toMatchObject({ keychainAvailable: true, profiles: [{ keySource: 'keychain' }] });

  const [name, baseUrl] = ['test-model', 'http://localhost:1/v1'];
  const headers = [{ name: 'X-Gate', secret: 'also-kept-in-the-keychain' }];
  await client.call('models.edit', { name, changes: { headers } });
  await client.call('models.edit', { name, changes: { headers: [{ name: 'x-gate' }], retries: 0 } });
  await expect(client.call('models.edit', { name, changes: { baseUrl } })).rejects.toMatchObject({
    detail: expect.stringContaining('again'),
  });

  await run(['stop']);
  expect((await run(['models', 'test'])).exit).toBe(0);
  expect(model.requests.at(-1)!.headers.authorization).toBe('Bearer kept-in-the-keychain');
  expect(model.requests.at(-1)!.headers['x-gate']).toBe('also-kept-in-the-keychain');
  expect(textOfAllFiles(home)).not.toContain('kept-in-the-keychain');
});
