import type { Message } from '@shared/domain/conversation';
import { ForgeError } from '@shared/errors';
import { Outbound, type OutboundLimits } from '@shared/node/outbound';
import { carriedBy } from './carried';
import { ConnectionFailure, CutStream, Refusal, WrongService } from './failures';
import type { Server } from './provider';

export const modelLimits: OutboundLimits = {
  // On a CPU, loading a model and reading a long prompt can take this long.
  firstByteMs: 15 * 60_000,
  // As long, because some servers send their headers first, and Ollama is silent while a tool call is being written.
  idleMs: 15 * 60_000,
  // About 250,000 streamed tokens: only a model that is stuck in a loop gets there.
  maxResponseBytes: 64 * 1024 * 1024,
};

export interface Errand {
  deadline: AbortSignal | undefined;
  /** Those that the work sends. */
  messages?: Message[];
  /** Those whose content it sends outside any message. */
  files?: string[];
}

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
  { deadline, messages = [], files }: Errand,
  work: (transport: typeof fetch) => Promise<Value>,
): Promise<Value> {
  const { proxy, ticket } = server;
  const outbound = new Outbound(
    {
      proxy,
      announce: (departure) =>
        server.announce({ ...departure, ...carriedBy(messages), ...(files && { files }), ticket }),
    },
    modelLimits,
  );
  const headers = {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'ForgePilot',
    ...(server.apiKey && { authorization: `Bearer ${server.apiKey}` }),
  };
  let failure: Error | undefined;

  async function send(url: string, { method, body }: RequestInit): Promise<Response> {
    const response = await outbound
      .fetch(new URL(url), { method, body: body as string | undefined, headers, signal: deadline })
      .catch((cause: unknown) => {
        throw cause instanceof ForgeError ? cause : new ConnectionFailure('', { cause });
      });
    if (!response.ok) throw await refusalOf(response);
    if (response.headers.get('content-type')?.includes('html')) throw new WrongService();
    return response;
  }

  try {
    return await work((url, request = {}) =>
      send(String(url), request).catch((error: Error) => Promise.reject((failure = error))),
    );
  } catch (thrown) {
    if (failure) throw failure;
    if (deadline?.aborted) throw new ConnectionFailure('', { cause: deadline.reason });
    // The body's own errors: undici's for a broken connection, and JSON's for half a document.
    if (thrown instanceof TypeError && thrown.cause) throw new ConnectionFailure('', { cause: thrown });
    throw thrown instanceof SyntaxError ? new CutStream() : thrown;
  } finally {
    await outbound.close();
  }
}
