import { expect, test, vi } from 'vitest';
import { startBench } from '../support/client';
import { startKeyring } from '../support/keyring';
import { textOfAllFiles } from '../support/project';

test('a key goes to the keychain, outlives the broker, and is in no file of ours', async () => {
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
