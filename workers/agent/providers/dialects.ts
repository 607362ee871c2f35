// What the transport and the diagnosis must know of each provider. It is apart from the adapters, which use both.
import type { Provider } from '@shared/domain/vocabulary';

interface Dialect {
  /** For every request, besides those that all providers get. */
  headers?: Record<string, string>;
  keyHeader(apiKey: string): Record<string, string>;
  /** What to tell a user whose base URL leads to no such API. */
  addressAdvice(endsInV1: boolean): string;
}

const bearer: Dialect['keyHeader'] = (apiKey) => ({ authorization: `Bearer ${apiKey}` });

export const dialects: Record<Provider, Dialect> = {
  ollama: {
    keyHeader: bearer,
    addressAdvice: (endsInV1) =>
      `For ollama the base URL is the server's root${endsInV1 ? ': remove /v1' : ', such as http://localhost:11434'}.`,
  },
  openai: {
    keyHeader: bearer,
    addressAdvice: (endsInV1) =>
      endsInV1
        ? 'Check the base URL, and that the server offers the OpenAI API for chat completions, or for embeddings.'
        : 'The base URL of an OpenAI-compatible server usually ends in /v1: add it, and nothing after it.',
  },
  anthropic: {
    headers: { 'anthropic-version': '2023-06-01' },
    keyHeader: (apiKey) => ({ 'x-api-key': apiKey }),
    addressAdvice: (endsInV1) =>
      `For anthropic the base URL is the server's root${endsInV1 ? ': remove /v1' : ', such as https://api.anthropic.com'}.`,
  },
};
