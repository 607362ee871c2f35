// Loopback stand-ins for a webhook's receiver, Telegram's Bot API and WeCom, written from the services' documents.
import { createCipheriv, createDecipheriv, createHmac, hash, randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { startSite } from './site';

export const secrets = {
  HOOK_SECRET: 'a-signing-secret-for-tests',
  BOT_TOKEN: '123456:a-bot-token-for-tests',
  ROBOT_KEY: 'a-robot-key-for-tests',
  // These two, with `corpId`, are the sample in WeCom's document on encryption.
  APP_TOKEN: 'QDG6eK',
  APP_KEY: 'jWmYm7qr5nMoAUwZRjGtBxmz3KA1tkAj3ykkR6q2B2C',
};
export const corpId = 'wx5823bf96d3bd56c7';

export interface Answer {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}
type Service = 'hook' | 'telegram' | 'wecom';

export const hmac = (secret: string, body: string) =>
  `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;

export async function startChatServices(defer: Parameters<typeof startSite>[0]) {
  const news = new EventEmitter();
  /** What each service has accepted. */
  const taken = { hook: [], telegram: [], wecom: [] } as Record<Service, ReturnType<typeof JSON.parse>[]>;
  const asked: Record<Service, IncomingHttpHeaders[]> = { hook: [], telegram: [], wecom: [] };
  /** Answers that come first, one a request. `hang` never answers. */
  const faults: Record<Service, (Answer | 'hang')[]> = { hook: [], telegram: [], wecom: [] };

  const telegramError = (description: string) => ({ status: 400, body: { ok: false, error_code: 400, description } });
  const weComError = (errcode: number, errmsg: string) => ({ status: 200, body: { errcode, errmsg } });
  const checks: Record<Service, (raw: string, url: URL, headers: IncomingHttpHeaders) => Answer | false> = {
    hook: (raw, _url, headers) =>
      headers['x-forgepilot-signature'] !== hmac(secrets.HOOK_SECRET, raw) && { status: 401 },
    telegram(raw) {
      const { chat_id: chat, text: words = '', entities = [] } = JSON.parse(raw);
      if (!['42', '-100'].includes(String(chat))) return telegramError('Bad Request: chat not found');
      if (words.length > 4096) return telegramError('Bad Request: message is too long');
      const isOutside = ({ offset, length }: { offset: number; length: number }) => offset + length > words.length;
      return (!words || entities.some(isOutside)) && telegramError("Bad Request: can't parse entities");
    },
    wecom(raw, url) {
      if (url.searchParams.get('key') !== secrets.ROBOT_KEY) return weComError(93000, 'invalid webhook url');
      const { msgtype, text: message } = JSON.parse(raw);
      if (msgtype !== 'text') return weComError(40008, 'invalid message type');
      return Buffer.byteLength(message.content) > 2048 && weComError(40058, 'text.content exceed max length 2048');
    },
  };
  const successes = { hook: {}, telegram: { ok: true, result: {} }, wecom: { errcode: 0, errmsg: 'ok' } };

  const site = await startSite(defer);
  const paths = { hook: '/hook', telegram: `/bot${secrets.BOT_TOKEN}/sendMessage`, wecom: '/cgi-bin/webhook/send' };
  for (const [service, path] of Object.entries(paths) as [Service, string][]) {
    site.routes[path] = async (response, request) => {
      const raw = await text(request).catch(() => null);
      if (raw === null) return;
      asked[service].push(request.headers);
      const fault = faults[service].shift() ?? checks[service](raw, new URL(request.url!, site.url), request.headers);
      if (!fault) taken[service].push(JSON.parse(raw));
      if (fault !== 'hang') {
        const { status, body, headers }: Answer = fault || { status: 200, body: successes[service] };
        response.writeHead(status, headers).end(JSON.stringify(body));
      }
      news.emit('request');
    };
  }

  async function until(holds: () => unknown) {
    while (!holds()) await once(news, 'request');
  }
  return { ...site, taken, asked, faults, until };
}

const now = () => String(Math.floor(Date.now() / 1000));

export function signedRequest(body: string, { timestamp = now(), secret = secrets.HOOK_SECRET } = {}) {
  const signature = hmac(secret, `${timestamp}.${body}`);
  return {
    method: 'POST',
    body,
    headers: { 'x-forgepilot-timestamp': timestamp, 'x-forgepilot-signature': signature },
  };
}

const aesKey = Buffer.from(`${secrets.APP_KEY}=`, 'base64');
const weComSigned = (...parts: string[]) => hash('sha1', [secrets.APP_TOKEN, ...parts].sort().join(''));

/** WeCom's side of a callback. */
export function weComCallback(plain: string, { company = corpId, timestamp = now() } = {}) {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(Buffer.byteLength(plain));
  const bytes = [...randomBytes(16), ...length, ...Buffer.from(plain), ...Buffer.from(company)];
  const padding = 32 - (bytes.length % 32);
  const cipher = createCipheriv('aes-256-cbc', aesKey, aesKey.subarray(0, 16)).setAutoPadding(false);
  const encrypted = cipher.update(Buffer.from([...bytes, ...Array(padding).fill(padding)])).toString('base64');
  const nonce = randomBytes(5).toString('hex');
  const query = new URLSearchParams({ msg_signature: weComSigned(timestamp, nonce, encrypted), timestamp, nonce });
  const body = `<xml><ToUserName><![CDATA[${company}]]></ToUserName>\n<Encrypt><![CDATA[${encrypted}]]></Encrypt></xml>`;
  return { query, body, check: `${query}&echostr=${encodeURIComponent(encrypted)}` };
}

export const weComMessage = (member: string, content: string, id: string) =>
  `<xml><ToUserName><![CDATA[${corpId}]]></ToUserName><FromUserName><![CDATA[${member}]]></FromUserName>
<MsgType><![CDATA[text]]></MsgType><Content><![CDATA[${content}]]></Content><MsgId>${id}</MsgId></xml>`;

export function openWeComReply(xml: string) {
  const field = (name: string) => new RegExp(`<${name}>(?:<!\\[CDATA\\[)?([^\\]<]*)`).exec(xml)![1]!;
  if (field('MsgSignature') !== weComSigned(field('TimeStamp'), field('Nonce'), field('Encrypt')))
    throw new Error('The reply is not signed.');
  const decipher = createDecipheriv('aes-256-cbc', aesKey, aesKey.subarray(0, 16)).setAutoPadding(false);
  const plain = decipher.update(field('Encrypt'), 'base64');
  const end = 20 + plain.readUInt32BE(16);
  if (plain.toString('utf8', end, plain.length - plain.at(-1)!) !== corpId)
    throw new Error('It is for another company.');
  return plain.toString('utf8', 20, end);
}
