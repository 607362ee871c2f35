// What each service is sent, and what its answer means.
import { createHmac } from 'node:crypto';
import { clipEnd } from '@shared/domain/clip';
import { SIGNATURE_HEADER } from '@shared/domain/notify-terms';
import { parseObject } from '../audit/record';
import type { OutboundChannel } from './saved';
import type { DeliveryRow } from './tables';
import { messageOf, weComText } from './wording';

const TELEGRAM_MAX_LENGTH = 4096;
/** Telegram takes one message a second in a chat. */
const CHAT_GAP_MS = 1050;
/** A Telegram group and a WeCom robot take twenty a minute. */
const GROUP_GAP_MS = 3100;
const WECOM_BUSY = -1;
const WECOM_TOO_OFTEN = 45_009;
/** WeCom names no time, and counts by the minute. */
const WECOM_BAN_MS = 60_000;

export interface Reply {
  status: number;
  retryAfter: string | null;
  body: string;
}

export interface Rejection {
  /** The service's own words or code, which may quote the secret. */
  cause: string;
  mayRetry: boolean;
  waitMs?: number;
}

export interface Dispatch {
  url: URL;
  headers?: Record<string, string>;
  body: string;
  /** The least time between two messages to this receiver. */
  gapMs: number;
  /** Null if it was taken. */
  judge(reply: Reply): Rejection | null;
}

export type Parcel = Pick<DeliveryRow, 'id' | 'event' | 'task' | 'createdAt'>;

export function sign(secret: string, ...parts: (string | Buffer)[]): string {
  const hmac = createHmac('sha256', secret);
  for (const part of parts) hmac.update(part);
  return `sha256=${hmac.digest('hex')}`;
}

/** Its body is never quoted, so a webhook is no way to read a page. */
function judgeStatus({ status, retryAfter }: Reply): Rejection {
  const waitMs = /^\d+$/.test(retryAfter ?? '') ? Number(retryAfter) * 1000 : Date.parse(retryAfter ?? '') - Date.now();
  const mayRetry = status >= 500 || status === 408 || status === 429;
  return { cause: `HTTP ${status}`, mayRetry, ...(waitMs > 0 && { waitMs }) };
}

function judgeTelegram(reply: Reply): Rejection | null {
  const { ok, description, parameters } = parseObject(reply.body);
  if (ok === true) return null;
  const { retry_after: seconds, migrate_to_chat_id: movedTo } = Object(parameters) as Record<string, unknown>;
  const rejection = judgeStatus(reply);
  if (typeof description === 'string') rejection.cause += `: ${description}`;
  if (typeof movedTo === 'number') rejection.cause += `, migrate_to_chat_id ${movedTo}`;
  return typeof seconds === 'number' ? { ...rejection, mayRetry: true, waitMs: seconds * 1000 } : rejection;
}

/** It answers 200 to its errors too. */
function judgeWeCom(reply: Reply): Rejection | null {
  const { errcode, errmsg } = parseObject(reply.body);
  if (typeof errcode !== 'number') return judgeStatus(reply);
  if (errcode === 0) return null;
  const cause = `errcode ${errcode}${typeof errmsg === 'string' ? `: ${errmsg}` : ''}`;
  if (errcode === WECOM_TOO_OFTEN) return { cause, mayRetry: true, waitMs: WECOM_BAN_MS };
  return { cause, mayRetry: errcode === WECOM_BUSY };
}

export function dispatchOf(channel: OutboundChannel, secret: string, { id, event, task, createdAt }: Parcel): Dispatch {
  if (channel.kind === 'webhook') {
    const body = JSON.stringify({ event, task, ts: createdAt });
    return {
      url: new URL(channel.url),
      headers: { [SIGNATURE_HEADER]: sign(secret, body), 'x-forgepilot-event': event, 'x-forgepilot-delivery': id },
      body,
      gapMs: 0,
      judge: (reply) => (reply.status >= 200 && reply.status < 300 ? null : judgeStatus(reply)),
    };
  }
  const message = messageOf(task, channel.language);
  if (channel.kind === 'wecom') {
    const url = new URL(`${channel.url}/cgi-bin/webhook/send`);
    url.searchParams.set('key', secret);
    const body = JSON.stringify({ msgtype: 'text', text: { content: weComText(message) } });
    return { url, body, gapMs: GROUP_GAP_MS, judge: judgeWeCom };
  }
  const text = clipEnd(`${message.lead}\n${message.quoted}`.trimEnd(), TELEGRAM_MAX_LENGTH);
  const offset = message.lead.length + 1;
  return {
    url: new URL(`${channel.url}/bot${secret}/sendMessage`),
    body: JSON.stringify({
      chat_id: channel.chatId,
      text,
      // Telegram finds mentions, commands and links in plain text, but not in code.
      entities: text.length > offset ? [{ type: 'code', offset, length: text.length - offset }] : [],
      link_preview_options: { is_disabled: true },
    }),
    gapMs: /^\d/.test(channel.chatId) ? CHAT_GAP_MS : GROUP_GAP_MS,
    judge: judgeTelegram,
  };
}
