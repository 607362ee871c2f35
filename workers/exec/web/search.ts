import { clipEnd } from '@shared/domain/clip';
import { parseJson } from '@shared/domain/json-values';
import type { WebResult } from '@shared/domain/web';
import { type SearchProvider, searchProviderNames } from '@shared/domain/web-terms';
import { ForgeError } from '@shared/errors';
import { entryFor, findEntry } from '@shared/node/address-rules';
import { guardedFetch } from '@shared/node/guarded-fetch';
import type { SearchService } from '@shared/workers/exec-web';
import { htmlToMarkdown } from './markdown';
import { REQUEST_LIMIT_MS, type Route, USER_AGENT } from './page';

type Fields = Partial<Record<string, unknown>>;

interface Dialect {
  parameters: Record<string, string>;
  credentials(key: string): Record<string, string>;
  /** Anything but an array means that the answer is not this service's. */
  results(answer: Fields): unknown;
  snippetField: string;
  isHtml: boolean;
}

const MAX_RESULTS = 10;
const MAX_ANSWER_BYTES = 2 * 1024 * 1024;
/** With these, ten results stay under 64 KB. */
const MAX_TITLE_LENGTH = 200;
const MAX_SNIPPET_LENGTH = 500;
const MAX_LINK_LENGTH = 2000;

const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value ? value : {});

const dialects: Record<SearchProvider, Dialect> = {
  searxng: {
    parameters: { format: 'json' },
    // SearXNG has no keys. This is for a proxy in front of it.
    credentials: (key) => ({ authorization: `Bearer ${key}` }),
    results: ({ results }) => results,
    snippetField: 'content',
    isHtml: false,
  },
  brave: {
    parameters: { count: String(MAX_RESULTS), text_decorations: 'false' },
    credentials: (key) => ({ 'x-subscription-token': key }),
    // It leaves `web` out when it finds nothing.
    results: ({ type, web }) => fieldsOf(web).results ?? (type === 'search' ? [] : null),
    snippetField: 'description',
    isHtml: true,
  },
};

function explainStatus(provider: SearchProvider, status: number): string {
  if (status === 429) return 'It limits how often it is asked. Try again later.';
  if (provider === 'searxng' && status === 403) return 'Add "json" to search.formats in its settings.yml.';
  return [401, 403, 422].includes(status) ? 'Check its key.' : 'Check its address.';
}

function readResult(entry: Fields, url: URL, { snippetField, isHtml }: Dialect): WebResult {
  function words(value: unknown, maxLength: number): string {
    const given = typeof value === 'string' ? value.slice(0, maxLength * 2) : '';
    return clipEnd((isHtml ? htmlToMarkdown(given, url).text : given).replace(/\s+/g, ' ').trim(), maxLength);
  }
  const title = words(entry.title, MAX_TITLE_LENGTH) || url.host;
  return { title, url: url.href, snippet: words(entry[snippetField], MAX_SNIPPET_LENGTH) };
}

/** Results at denied domains are left out. */
export async function searchWeb(service: SearchService, query: string, route: Route): Promise<WebResult[]> {
  const { provider, apiKey } = service;
  const [dialect, name, endpoint] = [dialects[provider], searchProviderNames[provider], new URL(service.url)];
  for (const [parameter, value] of Object.entries({ q: query, ...dialect.parameters }))
    endpoint.searchParams.set(parameter, value);
  const { denied, listed } = route.rules;
  const { ok, status, body } = await guardedFetch(endpoint, {
    ...route,
    // The user chose this address, which is often on their own machine.
    rules: { denied, listed: [...listed, entryFor(endpoint)] },
    // The query was approved for this service alone.
    follows: (target) => target.origin === endpoint.origin,
    headers: { 'user-agent': USER_AGENT, accept: 'application/json' },
    credentials: apiKey ? dialect.credentials(apiKey) : undefined,
    maxBytes: MAX_ANSWER_BYTES,
    timeoutMs: REQUEST_LIMIT_MS,
  });
  if (!ok)
    throw new ForgeError('IO_ERROR', `${name} answered with HTTP ${status}.`, {
      detail: explainStatus(provider, status),
    });
  const entries = dialect.results(fieldsOf(parseJson(new TextDecoder().decode(body))));
  if (!Array.isArray(entries))
    throw new ForgeError('IO_ERROR', `${endpoint.host} does not answer as ${name} does.`, {
      detail: 'Check its address.',
    });
  return entries
    .map(fieldsOf)
    .flatMap((entry) => {
      const url = URL.parse(String(entry.url));
      const isUsable = url && /^https?:$/.test(url.protocol) && url.href.length <= MAX_LINK_LENGTH;
      return isUsable && !findEntry(denied, url) ? { entry, url } : [];
    })
    .slice(0, MAX_RESULTS)
    .map(({ entry, url }) => readResult(entry, url, dialect));
}
