import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { corpId, openWeComReply, secrets, signedRequest, startChatServices } from '../support/chat-services';
import { weComCallback, weComMessage } from '../support/chat-services';
import { connectClient, startBench } from '../support/client';
import { edits, plans, says } from '../support/model-server';
import type { Workbench } from '../support/workbench';

const token = 'a-token-for-this-test-only-0123456789';
const env = { ...secrets, FORGEPILOT_WEB_TOKEN: token };
const patiently = { timeout: 60_000 };

async function serve(bench: Workbench) {
  const server = bench.start(['serve', '--port', '0', '--json']);
  const exited = once(server, 'exit');
  onTestFinished(async () => void (server.kill(), await exited));
  const [line] = await once(createInterface(server.stdout), 'line');
  return (route: string, request?: RequestInit) => fetch(new URL(route, JSON.parse(line).url), request);
}

async function crash({ brokerPid, peer }: Awaited<ReturnType<typeof connectClient>>) {
  process.kill(brokerPid, 'SIGKILL');
  await peer.closed;
}

function expectNoSecretIn(home: string) {
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const kept = files.filter(({ name }) => /\.(db|db-wal|log|jsonl?)$/.test(name));
  expect(kept.length).toBeGreaterThan(2);
  for (const { parentPath, name } of kept) {
    const text = readFileSync(path.join(parentPath, name), 'latin1');
    expect(
      Object.values(secrets).filter((secret) => text.includes(secret)),
      name,
    ).toEqual([]);
  }
}

test('statuses reach a webhook in order across a crash, and chats hear when a task waits', async () => {
  const chat = await startChatServices(onTestFinished);
  const script = { planner: [plans(['greet.js'])], coder: [edits('greet.js', 'Goodbye', 'Hello')] };
  const FORGEPILOT_POLICY = JSON.stringify({ prices: { 'test-model': { input: 10_000, output: 0 } } });
  const bench = await startBench({ script, env: { ...env, FORGEPILOT_POLICY } });
  const { client } = bench;
  const add = ['notify', 'add', 'webhook', '--url', `${chat.url}/hook?code=hidden`, '--secret-env', 'HOOK_SECRET'];
  expect((await bench.json(add)).error.detail).toContain(`notify allow ${chat.host}`);
  await client.call('notify.setAllowlist', { hosts: [chat.host] });
  expect(await bench.json(add)).toMatchObject({ name: 'webhook', url: `${chat.url}/hook`, exit: 0 });

  const telegram = { name: 'telegram', kind: 'telegram', url: chat.url, chatId: '7' } as const;
  await expect(client.call('notify.save', { ...telegram, secret: secrets.BOT_TOKEN })).rejects.toMatchObject({
    code: 'KEYCHAIN_UNAVAILABLE',
  });
  const pasted = { ...telegram, url: `${chat.url}/bot${secrets.BOT_TOKEN}/sendMessage` };
  await expect(client.call('notify.save', pasted)).rejects.toThrow('address alone');
  await client.call('notify.save', { ...telegram, secretVariable: 'BOT_TOKEN' });
  await expect(client.call('notify.test', { name: 'telegram' })).rejects.toThrow('chat not found');
  chat.faults.telegram.push({ status: 404, body: { ok: false, description: `No /bot${secrets.BOT_TOKEN}/` } });
  await expect(client.call('notify.test', { name: 'telegram' })).rejects.toThrow(/No \/bot\D+\//);
  await client.call('notify.save', { ...telegram, chatId: '42' });
  await client.call('notify.save', { name: 'wecom', kind: 'wecom', url: chat.url, secretVariable: 'ROBOT_KEY' });
  chat.faults.telegram.push({ status: 429, body: { ok: false, parameters: { retry_after: 1 } } });

  // However slow the machine is, nothing is taken and nothing is given up before the crash.
  chat.faults.hook.push('hang', { status: 503, headers: { 'retry-after': '3600' } });
  const task = await client.runTask({ goal: 'Greet <@all>' });
  expect(task.status).toBe('awaitingPatchApproval');
  const states = async (name: string) => (await client.call('notify.deliveries', { name })).deliveries;
  await expect.poll(async () => (await states('telegram'))[0], patiently).toMatchObject({ state: 'delivered' });
  await expect.poll(async () => (await states('wecom'))[0], patiently).toMatchObject({ state: 'delivered' });
  const words = `ForgePilot: A change is ready to apply\nforgepilot show ${task.id.slice(0, 8)}\n`;
  expect(chat.taken.telegram).toMatchObject([{ chat_id: '42', text: expect.stringContaining(words) }]);
  expect(chat.taken.wecom).toMatchObject([{ text: { content: expect.stringContaining('Greet ＜@all>') } }]);
  expect((await states('telegram'))[0]!.attempts).toBe(2);
  const statuses = (await client.events(task.id)).flatMap((event) => (event.type === 'status-changed' ? event.to : []));
  expect(chat.taken.hook).toEqual([]);
  const other = await connectClient(bench, { FORGEPILOT_TENANT: 'other' });
  expect([await other.call('notify.deliveries', {}), await other.call('notify.webhook', {})]).toEqual([
    { deliveries: [] },
    { url: null, webhook: null },
  ]);

  await crash(client);
  chat.faults.hook = [{ status: 500 }];
  const ask = await serve(bench);
  const headers = { authorization: `Bearer ${token}` };
  const post = (body: object) => ask('/api/webhook', { method: 'POST', headers, body: JSON.stringify(body) });
  // A channel that is saved again is tried at once, whether or not that 503 came before the crash.
  const saved = await post({ url: `${chat.url}/hook`, secret: secrets.HOOK_SECRET });
  expect(await saved.json()).toMatchObject({ webhook: { secret: { variable: null, isSealed: true } } });
  await chat.until(() => chat.taken.hook.length === statuses.length);
  expect(chat.taken.hook).toMatchObject(
    statuses.map((status) => ({ event: 'task.status', task: { id: task.id, status }, ts: expect.any(String) })),
  );
  // All were sent after the last request. Each request costs a dollar.
  const costAt = (status: string) => chat.taken.hook.find((sent) => sent.task.status === status)!.task.usage.costUsd;
  expect(['queued', 'executing', task.status].map(costAt)).toEqual([0, 1, bench.model.requests.length]);
  expect(new Set(chat.asked.hook.map((sent) => sent['x-forgepilot-delivery'])).size).toBe(statuses.length);
  expect((await bench.run(['notify', 'deliveries', 'webhook'])).stdout).toContain(`${task.id.slice(0, 8)} queued`);

  expect(await (await ask('/api/webhook', { headers })).json()).toMatchObject({ url: `${chat.url}/hook` });
  expect((await bench.json(['notify', 'test', 'webhook'])).state).toBe('delivered');
  expectNoSecretIn(bench.home);
  expect((await post({ url: 7 })).status).toBe(400);
  expect(await (await post({ url: null })).json()).toEqual({ url: null, webhook: null });
  expectNoSecretIn(bench.home);
});

test('signed requests and WeCom messages start tasks once, on the terms of their channel', async () => {
  const bench = await startBench({ script: { planner: [says('Done.')] }, env });
  const add = ['notify', 'add', 'inbound', '--name', 'ci', '--secret-env', 'HOOK_SECRET', '--mode', 'analyze'];
  const { url, projectId } = await bench.json(add);
  const { url: app } = await bench.client.call('notify.save', {
    ...{ name: 'app', kind: 'wecom-inbound', projectId, mode: 'analyze', corpId, senders: ['Lin'] },
    ...{ secretVariable: 'APP_TOKEN', aesKeyVariable: 'APP_KEY' },
  });
  let ask = await serve(bench);
  const statusOf = async (...request: Parameters<typeof ask>) => (await ask(...request)).status;

  const body = '{"goal": "Explain greet.js"}';
  const signed = signedRequest(body);
  expect(await statusOf(url, { method: 'POST', body })).toBe(401);
  expect(await statusOf(url, { ...signed, body: '{"goal": "Something else"}' })).toBe(401);
  expect(await statusOf('/api/inbound/other/ci', signed)).toBe(401);
  expect(await statusOf(url, signedRequest(body, { timestamp: '1000' }))).toBe(403);
  expect(await statusOf(url, signedRequest('{"goal": "Go", "approvePlan": true}'))).toBe(400);
  const twins = await Promise.all([statusOf(url, signed), statusOf(url, signed)]);
  expect(twins.sort()).toEqual([202, 409]);

  expect(await (await ask(`${app}?${weComCallback('5551212').check}`)).text()).toBe('5551212');
  const tell = ({ query, body: xml }: ReturnType<typeof weComCallback>) =>
    ask(`${app}?${query}`, { method: 'POST', body: xml, headers: { 'content-type': 'text/xml' } });
  const message = weComMessage('lin', '解释 <b> & greet.js', '9007199254740993');
  const callback = weComCallback(message);
  expect((await tell({ ...callback, body: weComCallback(message).body })).status).toBe(401);
  expect((await tell(weComCallback(message, { company: 'another' }))).status).toBe(400);
  expect((await tell(weComCallback(message, { timestamp: '1000' }))).status).toBe(403);
  expect(await statusOf(`${app}?${callback.check}`)).toBe(409);
  expect(openWeComReply(await (await tell(callback)).text())).toMatch(/ToUserName><!\[CDATA\[lin.*The task is queued/s);
  const stranger = await tell(weComCallback(weComMessage('wu', 'Let me in', '2')));
  expect(openWeComReply(await stranger.text())).toContain('No task was started');

  await crash(bench.client);
  ask = await serve(bench);
  expect(await statusOf(url, signed)).toBe(409);
  const again = await tell(weComCallback(message));
  expect([again.status, await again.text()]).toEqual([200, '']);
  const { call } = await connectClient(bench);
  expect((await call('tasks.list', {})).tasks).toMatchObject([
    { goal: '解释 <b> & greet.js', projectId, mode: 'analyze' },
    { goal: 'Explain greet.js', projectId, mode: 'analyze' },
  ]);
  const { records } = await call('audit.list', { action: 'tasks.create' });
  expect(records.map(({ user, role }) => `${user} ${role}`)).toEqual(['inbound:app developer', 'inbound:ci developer']);
  expect((await bench.json(['notify', 'remove', 'ci'])).exit).toBe(0);
  expect(await statusOf(url, signedRequest('{"goal": "Once more"}'))).toBe(401);

  // Another tenant's channel runs under one of its tokens, and only while that lasts.
  await call('tenants.add', { name: 'acme', roots: [bench.project.root] });
  const { token: stored, secret } = await call('tokens.create', { tenant: 'acme', user: 'lin', role: 'operator' });
  const acme = await connectClient(bench, { FORGEPILOT_TENANT: 'acme' });
  const project = await acme.call('projects.open', { path: bench.project.root });
  const draft = { name: 'ci', kind: 'inbound', projectId: project.id, mode: 'analyze' } as const;
  const { url: theirs } = await acme.call('notify.save', { ...draft, secretVariable: 'HOOK_SECRET' });
  const start = (goal: string) => statusOf(theirs, signedRequest(JSON.stringify({ goal })));
  expect(await start('Without a token')).toBe(403);
  const confined = { ...draft, tokenId: stored.id };
  await expect(acme.call('notify.save', { ...confined, role: 'admin' })).rejects.toThrow('higher role');
  await acme.call('notify.save', confined);
  expect(await start('With it')).toBe(202);
  const own = JSON.stringify({ url: new URL('/api/health', (await ask('/api/health')).url), secret: 'x'.repeat(16) });
  const aimed = await ask('/api/webhook', {
    method: 'POST',
    headers: { authorization: `Bearer ${secret}` },
    body: own,
  });
  expect([aimed.status, await aimed.text()]).toEqual([403, expect.stringContaining('outbound allowlist')]);
  await call('tokens.revoke', { id: stored.id });
  expect(await start('After it')).toBe(403);
  expectNoSecretIn(bench.home);
});
