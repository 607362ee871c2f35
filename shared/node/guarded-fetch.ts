// A GET of an address that someone else chose: under the address rules at every hop, and bounded in size and time.
import { ForgeError } from '../errors';
import { type AddressRules, parseWebUrl } from './address-rules';
import { type Network, Outbound } from './outbound';

export interface GuardedRequest {
  network: Network;
  rules: AddressRules;
  /** Of the body, once it is decompressed. */
  maxBytes: number;
  /** For all hops and the body together. */
  timeoutMs: number;
  headers?: Record<string, string>;
  /** Headers that are dropped for good once a redirect leaves the first origin. */
  credentials?: Record<string, string>;
  signal?: AbortSignal;
  /** Asked once the rules allow a redirect's target. On false, the redirect is returned. It may throw. */
  follows?(target: URL, from: URL): boolean | Promise<boolean>;
}

export interface GuardedResponse {
  /** After redirects. */
  url: URL;
  /** Any status is returned, an error's too. */
  status: number;
  ok: boolean;
  headers: Headers;
  body: Buffer;
  /** The target of a redirect that `follows` declined. */
  redirect?: URL;
}

/** Enough for a short link to a page that has moved twice. */
const MAX_REDIRECTS = 5;
const redirectStatuses = [301, 302, 303, 307, 308];

function tooLarge({ host }: URL, maxBytes: number): ForgeError {
  return new ForgeError('QUOTA_EXCEEDED', `The answer from ${host} is larger than ${Math.ceil(maxBytes / 1024)} KB.`);
}

async function readBody({ body }: Response, url: URL, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    if ((size += chunk.length) > maxBytes) throw tooLarge(url, maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function explain(error: unknown, url: URL, maxBytes: number): ForgeError {
  if (error instanceof ForgeError) return error;
  if (error instanceof Error && error.cause) return explain(error.cause, url, maxBytes);
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') return tooLarge(url, maxBytes);
  return new ForgeError('IO_ERROR', `The request to ${url.host} failed (${code ?? message}).`, {
    detail: 'Check the address and the connection, then try again.',
    recoverable: true,
  });
}

/** Every failure is a `ForgeError` that names the host. */
export async function guardedFetch(address: string | URL, request: GuardedRequest): Promise<GuardedResponse> {
  const { network, rules, maxBytes, timeoutMs } = request;
  const deadline = AbortSignal.timeout(timeoutMs);
  const signal = AbortSignal.any([deadline, ...(request.signal ? [request.signal] : [])]);
  // The deadline is the one time limit.
  const outbound = new Outbound(network, { firstByteMs: 0, idleMs: 0, maxResponseBytes: maxBytes }, rules);
  let url = parseWebUrl(String(address));
  let { credentials } = request;
  try {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await outbound.fetch(url, { headers: { ...request.headers, ...credentials }, signal });
      const { status, ok, headers } = response;
      const location = redirectStatuses.includes(status) ? headers.get('location') : null;
      if (location === null) return { url, status, ok, headers, body: await readBody(response, url, maxBytes) };
      await response.body?.cancel();
      const target = parseWebUrl(location, url);
      outbound.requireAllowed(target);
      if ((await request.follows?.(target, url)) === false)
        return { url, status, ok, headers, body: Buffer.alloc(0), redirect: target };
      if (target.origin !== url.origin) credentials = undefined;
      url = target;
    }
    throw new ForgeError('IO_ERROR', `${url.host} redirects more than ${MAX_REDIRECTS} times.`);
  } catch (error) {
    if (request.signal?.aborted) throw new ForgeError('CANCELLED', 'The request was cancelled.');
    if (!deadline.aborted) throw explain(error, url, maxBytes);
    throw new ForgeError('COMMAND_TIMEOUT', `${url.host} did not finish answering in ${timeoutMs / 1000} seconds.`, {
      recoverable: true,
    });
  } finally {
    await outbound.close();
  }
}
