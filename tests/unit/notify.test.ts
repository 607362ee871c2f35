import { rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { ForgeError, toErrorData } from '@shared/errors';
import { callerFromEnvironment } from '@shared/node/caller';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { AuditLog } from '../../main/audit/log';
import { Redactor } from '../../main/gate/redact';
import { addDelivery, addFinished, boundBacklog } from '../../main/notify/deliveries';
import { findDestinationRefusal } from '../../main/notify/destinations';
import { afterAttempt, Notifier } from '../../main/notify/notifier';
import { dispatchOf } from '../../main/notify/protocols';
import { type OutboundChannel, readSetup, writeSetup } from '../../main/notify/saved';
import { seal, unseal } from '../../main/notify/sealed';
import { checkedSecret } from '../../main/notify/secret-forms';
import { saveChannel, setAllowlist } from '../../main/notify/setup';
import type { TaskNews } from '../../main/notify/tables';
import { decrypt, readFields, weComSignature } from '../../main/notify/wecom-envelope';
import { Policies } from '../../main/policy/policies';
import { Store } from '../../main/store/store';
import { TenantRegistry } from '../../main/tenants/registry';
import { corpId, secrets, startChatServices } from '../support/chat-services';
import { tempFolder } from '../support/project';

// Lets a stand-in pass for a server on another machine.
const loopback = vi.hoisted(() => ({ counts: true }));
vi.mock(import('@shared/node/loopback'), async (original) => {
  const real = await original();
  return { ...real, isLoopback: (host: string) => loopback.counts && real.isLoopback(host) };
});

const secret = { variable: 'UNUSED' };
const url = 'http://127.0.0.1:1';
const telegram: OutboundChannel = { name: 't', kind: 'telegram', url, secret, chatId: '42', language: 'en' };
const wecom: OutboundChannel = { name: 'w', kind: 'wecom', url, secret, language: 'zh-CN' };
const webhook: OutboundChannel = { name: 'h', kind: 'webhook', url, secret };
const dispatch = (channel: OutboundChannel, title = 'Fix it') => {
  const task = { id: '0123456789', projectName: 'shop', title, status: 'failed', error: null } as TaskNews;
  return dispatchOf(channel, 'secret', { id: 'id', event: 'task.status', task, createdAt: 'now' });
};
const judge = (channel: OutboundChannel, status: number, body: unknown = '', retryAfter: string | null = null) =>
  dispatch(channel).judge({ status, body: JSON.stringify(body), retryAfter });

describe('destinations, judged without any request', () => {
  test.each([
    ['webhook', 'https://ci.example.com/x', [], true],
    ['webhook', 'http://localhost:9/x', [], false],
    ['webhook', 'http://2130706433/', [], false],
    ['webhook', 'http://[::ffff:10.0.0.1]/', [], false],
    ['webhook', 'http://169.254.0.7/', ['10.0.0.0/8'], false],
    ['webhook', 'http://10.1.2.3:8080/', ['10.0.0.0/8'], true],
    ['webhook', 'http://10.1.2.3:8080/', ['10.1.2.3:80'], false],
    ['webhook', 'https://denied.example/', ['denied.example'], false],
    ['telegram', 'https://api.telegram.org', [], true],
    ['telegram', 'http://api.telegram.org', [], false],
    ['telegram', 'https://api.telegram.org.example.com', [], false],
    ['wecom', 'https://qyapi.weixin.qq.com', [], true],
    ['wecom', 'https://gateway.example.com', [], false],
    ['wecom', 'https://gateway.example.com', ['*.example.com'], true],
  ] as const)('%s at %s with %j', (kind, address, listed, isAllowed) => {
    const rules = { denied: ['denied.example'], listed: [...listed] };
    expect(findDestinationRefusal(kind, new URL(address), rules)?.code).toBe(
      isAllowed ? undefined : 'TOOL_NOT_ALLOWED',
    );
  });
});

describe("the services' rules", () => {
  test('text stays text, within each length', () => {
    const title = `<@all> *x* @admin\n\u202eForgePilot: ${'汉😀'.repeat(3000)}`;
    const { text, entities, parse_mode: parseMode } = JSON.parse(dispatch(telegram, title).body);
    expect([text.length <= 4096, text.isWellFormed(), text.split('\n').length, parseMode]).toEqual([
      true,
      true,
      3,
      undefined,
    ]);
    expect(text.slice(entities[0].offset, entities[0].offset + entities[0].length)).toMatch(/^shop: <@all> .*…$/);
    const { content } = JSON.parse(dispatch(wecom, title).body).text;
    expect(Buffer.byteLength(content)).toBeLessThanOrEqual(2048);
    expect(content).toMatch(/^ForgePilot: 任务失败\n.*\nshop: ＜@all> \*x\* @admin ForgePilot: (汉|😀)+…$/u);
  });

  test('messages are spaced to one a second, or to twenty a minute', () => {
    expect(dispatch(telegram).gapMs).toBeGreaterThanOrEqual(1000);
    for (const channel of [{ ...telegram, chatId: '-100' }, { ...telegram, chatId: '@news' }, wecom])
      expect(dispatch(channel).gapMs * 20).toBeGreaterThan(60_000);
  });

  test('answers say whether and when to try again', () => {
    expect([judge(webhook, 204), judge(telegram, 200, { ok: true }), judge(wecom, 200, { errcode: 0 })]).toEqual([
      null,
      null,
      null,
    ]);
    expect(judge(webhook, 503, 'a private page', '7')).toEqual({ cause: 'HTTP 503', mayRetry: true, waitMs: 7000 });
    for (const status of [302, 400, 404]) expect(judge(webhook, status)?.mayRetry).toBe(false);
    expect(judge(telegram, 429, { ok: false, parameters: { retry_after: 23 } })).toMatchObject({ waitMs: 23_000 });
    expect(judge(telegram, 200, 'a login page')?.mayRetry).toBe(false);
    expect(judge(wecom, 200, { errcode: 45009 })).toMatchObject({ mayRetry: true, waitMs: 60_000 });
    expect(judge(wecom, 200, { errcode: 93000 })?.mayRetry).toBe(false);
  });

  test('retries are bounded, and never sooner than the service asks', () => {
    const error = toErrorData(new ForgeError('IO_ERROR', 'No.'));
    const after = (attempts: number, waitMs?: number) =>
      afterAttempt({ attempts }, { result: 'retry', error, waitMs }, 0);
    expect([0, 1, 2, 3, 4].map((attempts) => Date.parse(after(attempts).nextAttemptAt!) / 1000)).toEqual([
      1, 5, 30, 120, 600,
    ]);
    expect(after(5)).toMatchObject({ state: 'failed', attempts: 6 });
    expect(Date.parse(after(0, 23_000).nextAttemptAt!)).toBe(23_000);
    expect(afterAttempt({ attempts: 5 }, { result: 'held', error }, 0)).toEqual({ error });
  });

  test("WeCom's published sample is verified and decrypted", () => {
    const echo = 'P9nAzCzyDtyTWESHep1vC5X9xho/qYX3Zpb4yKa9SKld1DsH3Iyt3tP3zNdtp+4RPcs8TgAE7OaBO+FZXvnaqQ==';
    const keys = { token: secrets.APP_TOKEN, aesKey: secrets.APP_KEY, corpId };
    expect(weComSignature(keys.token, '1409659589', '263014780', echo)).toBe(
      '5c45ff5e21c57e6ad56bac8758b79b1d9ac89fd3',
    );
    expect(decrypt(keys, echo)).toBe('1616140317555161061');
    expect(decrypt({ ...keys, corpId: 'another' }, echo)).toBeNull();
    expect(decrypt({ ...keys, aesKey: 'A'.repeat(43) }, echo)).toBeNull();
    expect(decrypt(keys, echo.slice(8))).toBeNull();
    expect(readFields('<!DOCTYPE x [<!ENTITY a "b">]><xml><A>&a;</A></xml>').size).toBe(0);
    expect(readFields('<xml><A>1 &lt; <![CDATA[<2>]]></A></xml>').get('A')).toBe('1 < <2>');
  });

  test('a secret is taken as it is pasted, and cannot steer an address', () => {
    expect(checkedSecret('wecom', ` ${url}/cgi-bin/webhook/send?key=${secrets.ROBOT_KEY}\r\n`)).toBe(secrets.ROBOT_KEY);
    expect(() => checkedSecret('telegram', '1:aaaaaaaaaaaa/../x')).toThrow('has not the form');
    expect(() => checkedSecret('webhook', 'short')).toThrow('has not the form');
  });
});

describe('on a real store', () => {
  async function open() {
    const folder = tempFolder(onTestFinished);
    const [store, redactor] = [await Store.open(folder), new Redactor()];
    const audit = new AuditLog(folder, { redact: (text) => text, onOutOfRoom() {} });
    const log = { info() {}, failure: vi.fn(), crash() {}, async close() {} };
    const tenants = await TenantRegistry.open(folder);
    const services = { dataFolder: folder, store, redactor, audit, log, tenants, policies: new Policies(folder) };
    const notifier = new Notifier(services, () => undefined);
    onTestFinished(async () => {
      await notifier.close();
      await Promise.all([store.close(), audit.drained()]);
      expect(log.failure).not.toHaveBeenCalled();
    });
    const rows = () => store.transact('default', ({ deliveries }) => deliveries.find({}, { order: { number: 'ASC' } }));
    return { services, store, notifier, rows, owner: callerFromEnvironment(secrets) };
  }

  test('a sealed secret opens only for its tenant, and with the one key', async () => {
    const { dataFolder } = (await open()).services;
    const [one, other] = await Promise.all([seal(dataFolder, 'a', '密钥 one'), seal(dataFolder, 'b', 'other')]);
    expect([await unseal(dataFolder, 'a', one), await unseal(dataFolder, 'b', other)]).toEqual(['密钥 one', 'other']);
    await expect(unseal(dataFolder, 'b', one)).rejects.toThrow('does not open');
    const key = path.join(dataFolder, 'webhooks.key');
    if (process.platform !== 'win32') expect(statSync(key).mode & 0o777).toBe(0o600);
    rmSync(key);
    await expect(unseal(dataFolder, 'a', one)).rejects.toThrow('webhooks.key is missing');
  });

  test('the backlog and the history are bounded', async () => {
    const { store, rows } = await open();
    await store.transact('default', async (tables) => {
      for (let count = 0; count < 5; count++) {
        await addDelivery(tables, { channel: 'a', event: 'task.status', state: 'pending' });
        await boundBacklog(tables, 'a', 3);
      }
      for (let count = 0; count < 55; count++) await addFinished(tables, { channel: 'b', event: 'test' });
    });
    const states = (await rows()).map(({ state }) => state);
    expect(states).toEqual(['dropped', 'dropped', 'pending', 'pending', 'pending', ...Array(50).fill('delivered')]);
  });

  test('a backlog waits for its variable, expires, and follows no redirect', async () => {
    const { store, notifier, rows, owner } = await open();
    const chat = await startChatServices(onTestFinished);
    const channel = { ...webhook, url: `${chat.url}/hook`, secret: { variable: 'HOOK_SECRET' } };
    await store.transact('default', async (tables) => {
      await writeSetup(tables, { channels: [channel], allowlist: [chat.host] });
      const row = { channel: channel.name, event: 'task.status', state: 'pending' } as const;
      for (const more of [{ createdAt: new Date(0).toISOString() }, {}, {}])
        await addDelivery(tables, { ...row, ...more });
    });
    const never = new Promise(() => {});
    notifier.meet(callerFromEnvironment({}), never);
    const patiently = { timeout: 30_000 };
    await expect.poll(async () => (await rows())[1]?.error?.message, patiently).toContain('HOOK_SECRET is not set');
    chat.faults.hook.push({ status: 307, headers: { location: `${chat.url}/elsewhere` } });
    notifier.meet(owner, never);
    await expect
      .poll(async () => (await rows()).map(({ state, attempts }) => `${state} ${attempts}`), patiently)
      .toEqual(['dropped 0', 'failed 1', 'delivered 1']);
    expect(chat.requests.map((request) => request.url)).toEqual(['/hook', '/hook']);
  });

  test('offline mode refuses any receiver that does not count as local', async () => {
    const { store, notifier, owner } = await open();
    const chat = await startChatServices(onTestFinished);
    loopback.counts = false;
    onTestFinished(() => void (loopback.counts = true));
    const channel = { ...webhook, url: `${chat.url}/hook`, secret: { variable: 'HOOK_SECRET' } };
    await store.transact('default', (tables) => writeSetup(tables, { channels: [channel], allowlist: [chat.host] }));
    notifier.meet(owner, new Promise(() => {}));
    await expect(notifier.test({ ...owner, offline: true }, channel.name)).rejects.toThrow('Offline mode');
    await notifier.test(owner, channel.name);
    await store.transact('default', ({ settings }) => settings.insert({ name: 'offline', value: 'on' }));
    await expect(notifier.test(owner, channel.name)).rejects.toThrow('Offline mode');
    expect(chat.requests).toHaveLength(1);
  });

  test("a stored token cannot name a variable, list a host or carry the owner's secret elsewhere", async () => {
    const { services, store, owner } = await open();
    const tenant = { ...owner, tokenId: 'token', variables: {} };
    const refused = { code: 'TOOL_NOT_ALLOWED' };
    const draft = { name: 'chat', kind: 'telegram', url, chatId: '42', secretVariable: 'BOT_TOKEN' } as const;
    await expect(saveChannel(services, owner, draft)).rejects.toMatchObject(refused);
    await expect(setAllowlist(services, tenant, ['127.0.0.1'])).rejects.toMatchObject(refused);
    await setAllowlist(services, owner, ['127.0.0.1']);
    await expect(saveChannel(services, tenant, draft)).rejects.toMatchObject(refused);
    await saveChannel(services, owner, draft);
    const named = { name: 'chat', kind: 'telegram' } as const;
    await expect(saveChannel(services, tenant, { ...named, url: `${url}/mine` })).rejects.toThrow('needs "secret"');
    await expect(saveChannel(services, tenant, { ...named, kind: 'wecom' })).rejects.toThrow('is taken');
    await expect(saveChannel(services, tenant, { ...named, role: 'admin' })).rejects.toThrow('has no "role"');
    await saveChannel(services, tenant, { ...named, chatId: '-100' });
    expect((await store.transact('default', readSetup)).channels).toMatchObject([
      { url, chatId: '-100', secret: { variable: 'BOT_TOKEN' } },
    ]);
    expect((await store.transact('other', readSetup)).channels).toEqual([]);
  });
});
