import type { McpOAuth } from '@shared/domain/mcp';
import { expect, onTestFinished, test } from 'vitest';
import { separateSecrets } from '../../main/mcp/definition';
import { readEntries } from '../../workers/exec/mcp/configuration';
import { refreshGrant, revokeGrant, SignIn } from '../../workers/exec/mcp/oauth';
import { givenClient, redirectOf, serveWithOAuth } from '../support/oauth-mcp-server';

const broker = { call: async () => ({ offline: true }), notify() {} } as never;

async function setUp(oauth?: McpOAuth) {
  const server = await serveWithOAuth(onTestFinished);
  const errand = { key: 'k', name: 'tracker', proxy: {}, rules: { denied: [], listed: [new URL(server.url).host] } };
  const launch = { transport: 'http' as const, url: server.url, headers: [], oauth };
  return { server, errand, signIn: new SignIn({ ...errand, launch, moreScope: '' }, broker) };
}

test('a given client signs in with its scopes, and its grant outlasts an outage but not a revocation', async () => {
  const { server, errand, signIn } = await setUp({ ...givenClient, scope: 'read write' });
  server.registers = false;
  const address = await redirectOf(await signIn.begin());
  const finishing = signIn.finish();
  const stale = address.replace(/state=[^&]+/, 'state=earlier');
  expect((await fetch(stale)).status).toBe(400);
  for (const wrong of [stale, 'no address']) expect(() => signIn.paste(wrong)).toThrow(/not the answer/);
  signIn.paste(` ${address}\n`);
  const grant = await finishing;
  expect(grant).toMatchObject({ scope: 'read write', resource: server.url, client: { client_id: 'given-client' } });

  server.isDown = true;
  await expect(refreshGrant(errand, grant, broker)).rejects.toThrow(/could not be renewed/);
  server.isDown = false;
  const renewed = (await refreshGrant(errand, grant, broker))!;
  expect(server.access.get(renewed.accessToken)).toBe('read write');
  expect(await revokeGrant(errand, renewed, broker)).toBe(true);
  expect(await refreshGrant(errand, renewed, broker)).toBeNull();
});

test('a sign-in that cannot begin says why', async () => {
  const closed = await setUp();
  closed.server.registers = false;
  await expect(closed.signIn.begin()).rejects.toMatchObject({ detail: expect.stringContaining('give it a client id') });

  const noPage = await setUp();
  noPage.server.described = { authorization_endpoint: 'ftp://127.0.0.1/authorize' };
  await expect(noPage.signIn.begin()).rejects.toThrow(/neither https nor on this machine/);

  const [leading, other] = [await setUp(), await serveWithOAuth(onTestFinished)];
  leading.server.described = { registration_endpoint: `${other.origin}/register` };
  await expect(leading.signIn.begin()).rejects.toThrow(/private address/);
  expect(other.paths).toEqual([]);

  const taken = await setUp({ callbackPort: Number(new URL(other.origin).port) });
  await expect(taken.signIn.begin()).rejects.toThrow(/cannot listen on port/);
});

test('a refusal, an answer from another issuer and a cancel give no token', async () => {
  const refused = await setUp();
  refused.server.denies = true;
  await fetch(await refused.signIn.begin());
  await expect(refused.signIn.finish()).rejects.toThrow(/access_denied/);

  const mixed = await setUp();
  mixed.signIn.paste((await redirectOf(await mixed.signIn.begin())).replace(/iss=.*/, 'iss=other'));
  await expect(mixed.signIn.finish()).rejects.toThrow(/issuer/i);

  const cancelled = await setUp();
  await cancelled.signIn.begin();
  const finishing = cancelled.signIn.finish();
  cancelled.signIn.cancel();
  await expect(finishing).rejects.toMatchObject({ code: 'CANCELLED' });
  expect([refused, mixed, cancelled].flatMap(({ server }) => server.issued)).toEqual([]);
});

test("other tools' OAuth clients are imported, with the secret taken out", () => {
  const url = 'https://tracker.example/mcp';
  const mcpServers = {
    claude: { type: 'http', url, oauth: { clientId: 'a', callbackPort: 3118, authServerMetadataUrl: url } },
    cursor: { url, auth: { CLIENT_ID: 'b', CLIENT_SECRET: 's', scopes: ['read', 'write'] } },
    plain: { url, oauth: {} },
    wrong: { url, oauth: { callbackPort: 'any' } },
  };
  const [claude, cursor, plain, wrong] = readEntries(JSON.stringify({ mcpServers }), 'mcp.json');
  expect(claude).toMatchObject({
    definition: { launch: { oauth: { clientId: 'a', callbackPort: 3118 } } },
    unknownFields: ['oauth.authServerMetadataUrl'],
  });
  expect(separateSecrets(cursor!.definition!)).toMatchObject({
    definition: { launch: { oauth: { clientId: 'b', clientSecret: '${input:client-secret}', scope: 'read write' } } },
    secrets: [{ name: 'client-secret', secret: 's' }],
  });
  // Consent is tied to this very text.
  expect(JSON.stringify(plain!.definition!.launch)).toBe(`{"transport":"http","url":"${url}","headers":[]}`);
  expect(wrong!.problem).toMatch(/port number/);
});
