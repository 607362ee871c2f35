import { isCloudModel } from '@shared/domain/model-terms';
import { ForgeError } from '@shared/errors';
import { Outbound, type OutboundLimits } from '@shared/node/outbound';
import { carriedBy } from './carried';
import { headersFor } from './credentials';
import { ConnectionFailure, CutStream, Refusal, WrongService } from './failures';
import type { Errand, Server } from './provider';

/** The vendors' clients insist on a time limit of their own. This is the longest that a timer can hold. */
export const NO_CLIENT_TIMEOUT_MS = 2 ** 31 - 1;

const modelLimits: OutboundLimits = {
  // On a CPU, loading a model and reading a long prompt can take this long.
  firstByteMs: 15 * 60_000,
  // As long, because some servers send their headers first, and Ollama is silent while a tool call is being written.
  idleMs: 15 * 60_000,
  // About 250,000 streamed tokens: only a model that is stuck in a loop gets there.
  maxResponseBytes: 64 * 1024 * 1024,
};

async function refusalOf(response: Response): Promise<Refusal> {
  const text = await response.text().catch(() => '');
  try {
    return new Refusal(JSON.parse(text), response);
  } catch {
    return new Refusal(text.trimStart().startsWith('<') ? '' : text, response);
  }
}

/**
 * Lends a vendor's client a `fetch` for one piece of work, and closes its connections afterwards.
 *
 * The client's headers are replaced by ours, because the clients add keys, organisations and custom headers from the
 * process's environment. A failure is thrown as it was seen here, because the clients drop its cause and its headers.
 */
export async function withTransport<Value>(
  server: Server,
  { deadline, messages = [], files, trace = {} }: Errand,
  work: (transport: typeof fetch) => Promise<Value>,
): Promise<Value> {
  const { proxy, ticket, timeoutSeconds } = server;
  const headers = headersFor(server);
  const silenceMs = timeoutSeconds && Math.ceil(timeoutSeconds * 1000);
  const outbound = new Outbound(
    {
      proxy,
      async announce(departure) {
        const verdict = await server.announce({
          ...departure,
          ...carriedBy(messages),
          ...(files && { files }),
          ...(departure.local && 'model' in server && isCloudModel(String(server.model)) && { relayed: true }),
          ticket,
        });
        // The broker may have kept it waiting for its turn, which is not the server's time.
        trace.sentAt = performance.now();
        return verdict;
      },
    },
    { ...modelLimits, ...(silenceMs && { firstByteMs: silenceMs, idleMs: silenceMs }) },
  );
  let failure: Error | undefined;

  async function send(url: string, { method, body }: RequestInit): Promise<Response> {
    deadline?.throwIfAborted();
    trace.body = body as string | undefined;
    const response = await outbound
      .fetch(new URL(url), { method, body: trace.body, headers, signal: deadline })
      .catch((cause: unknown) => {
        throw cause instanceof ForgeError ? cause : new ConnectionFailure('', { cause });
      });
    trace.status = response.status;
    if (!response.ok) throw await refusalOf(response);
    if (response.headers.get('content-type')?.includes('html')) throw new WrongService();
    return response;
  }

  try {
    return await work((url, request = {}) =>
      send(String(url), request).catch((error: Error) => Promise.reject((failure = error))),
    );
  } catch (thrown) {
    const reason: unknown = deadline?.reason;
    if (reason) throw reason instanceof ForgeError ? reason : new ConnectionFailure('', { cause: reason });
    if (failure) throw failure;
    // The body's own errors: undici's for a broken connection, and JSON's for half a document.
    if (thrown instanceof TypeError && thrown.cause) throw new ConnectionFailure('', { cause: thrown });
    throw thrown instanceof SyntaxError ? new CutStream() : thrown;
  } finally {
    await outbound.close();
  }
}
