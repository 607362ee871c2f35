import { clipEnd } from '@shared/domain/clip';
import type { WebPage } from '@shared/domain/web';
import { ForgeError } from '@shared/errors';
import { guardedFetch, type GuardedRequest, type GuardedResponse } from '@shared/node/guarded-fetch';
import { convertOnThread } from './conversion';

export type Route = Pick<GuardedRequest, 'network' | 'rules' | 'signal' | 'follows'>;

export interface WholePage {
  url: string;
  title: string;
  parts: string[];
}

/** More than all but a few one-page manuals. */
const MAX_PAGE_BYTES = 5 * 1024 * 1024;
export const REQUEST_LIMIT_MS = 30_000;
/** About 5,000 tokens, and under 64 KB in any script. */
const PART_LENGTH = 20_000;
const MAX_TITLE_LENGTH = 200;
/** Where HTML must declare its charset. */
const HEAD_BYTES = 1024;
export const USER_AGENT = 'ForgePilot';

const headers = { 'user-agent': USER_AGENT, accept: 'text/markdown, text/html;q=0.9, text/*;q=0.8, */*;q=0.5' };
const textTypes = /^text\/|^application\/(.+\+|x-)?(json|ndjson|xml|javascript|yaml|toml|sh)$/;

/** A byte-order mark counts for more than what a server says of all its files. */
const markedCharsets = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

function decode(body: Buffer, charset: string): string {
  try {
    return new TextDecoder(charset).decode(body);
  } catch {
    throw new ForgeError('INVALID_INPUT', `The page is in the charset "${charset}", which is not known.`);
  }
}

async function readText(
  { url, headers, body }: GuardedResponse,
  signal?: AbortSignal,
): Promise<{ title: string; text: string }> {
  const contentType = headers.get('content-type') ?? 'text/plain';
  const type = /^[\w.+-]{1,20}\/[\w.+-]{1,80}/.exec(contentType)?.[0].toLowerCase() ?? 'text/plain';
  if (!textTypes.test(type))
    throw new ForgeError('INVALID_INPUT', `The address holds ${type}, and only pages and text can be read.`);
  const isHtml = type === 'text/html' || type === 'application/xhtml+xml';
  const metaTags = isHtml ? (body.toString('latin1', 0, HEAD_BYTES).match(/<meta\b[^>]*/gi) ?? []) : [];
  const charset = /charset\s*=\s*["']?([\w:.-]{1,40})/i.exec([contentType, ...metaTags].join(' '))?.[1];
  const marked = Object.entries(markedCharsets).find(([mark]) => body.toString('hex', 0, 3).startsWith(mark))?.[1];
  const text = decode(body, marked ?? charset ?? 'utf-8').replaceAll('\r\n', '\n');
  return isHtml ? convertOnThread(text, url, signal) : { title: '', text };
}

/** At a line's end where there is one in a part's second half, and never inside a character. */
export function splitInParts(text: string): string[] {
  const parts: string[] = [];
  let start = 0;
  while (text.length - start > PART_LENGTH) {
    const most = text.slice(start, start + PART_LENGTH).replace(/[\ud800-\udbff]$/, '');
    const lineEnd = most.lastIndexOf('\n') + 1;
    const part = lineEnd > PART_LENGTH / 2 ? most.slice(0, lineEnd) : most;
    parts.push(part);
    start += part.length;
  }
  return [...parts, text.slice(start)];
}

export async function fetchPage(url: string, route: Route): Promise<WholePage | { redirect: string }> {
  const response = await guardedFetch(url, {
    ...route,
    headers,
    maxBytes: MAX_PAGE_BYTES,
    timeoutMs: REQUEST_LIMIT_MS,
  });
  if (response.redirect) return { redirect: response.redirect.href };
  if (!response.ok) throw new ForgeError('IO_ERROR', `${response.url.host} answered with HTTP ${response.status}.`);
  const { title, text } = await readText(response, route.signal);
  return { url: response.url.href, title: clipEnd(title, MAX_TITLE_LENGTH), parts: splitInParts(text) };
}

export function partOf({ url, title, parts }: WholePage, part: number): WebPage {
  const text = parts[part - 1];
  if (text === undefined) throw new ForgeError('INVALID_INPUT', `The page ends with part ${parts.length}.`);
  return { url, title, text, part, parts: parts.length };
}
