// Apart from the schemas, so that thin clients can use them without typebox.

export const searchProviders = ['searxng', 'brave'] as const;
export type SearchProvider = (typeof searchProviders)[number];

export const searchProviderNames: Record<SearchProvider, string> = { searxng: 'SearXNG', brave: 'Brave Search' };
export const BRAVE_URL = 'https://api.search.brave.com/res/v1/web/search';

/** Brave takes no longer one. */
export const MAX_QUERY_LENGTH = 400;

/** What keeps the network closed, whether or not the web tools are on. */
export const webClosures = ['offline', 'networkTools', 'project'] as const;
export type WebClosure = (typeof webClosures)[number];
