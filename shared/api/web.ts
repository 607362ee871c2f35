import Type, { type Static } from 'typebox';
import { exactly, nullable, oneOf } from '../domain/schema';
import { WebPage, WebResult, WebStatus } from '../domain/web';
import { MAX_QUERY_LENGTH, searchProviders } from '../domain/web-terms';
import { method, readerLooks } from './define';

const { Optional } = Type;
/** With it, that project's network access and domain rules hold too. */
const projectId = Optional(Type.String({ maxLength: 100 }));
const url = Type.String({ maxLength: 10_000 });

/** With neither key field, the saved key is kept if the service is still at the same origin. */
export const SearchDraft = exactly({
  provider: oneOf(searchProviders),
  /** Brave has a default. */
  url: Optional(url),
  /** For the keychain. Null takes the saved key away. */
  apiKey: Optional(nullable(Type.String({ minLength: 1, maxLength: 4096 }))),
  keyVariable: Optional(Type.String({ minLength: 1, maxLength: 200 })),
});
export type SearchDraft = Static<typeof SearchDraft>;

export const webApi = {
  /** It sends nothing. */
  'web.status': method({ projectId }, WebStatus, readerLooks),
  /** Changes what is given, all of it or none. A `search` of null removes the service and its key. */
  'web.setup': method(
    {
      enabled: Optional(Type.Boolean()),
      search: Optional(nullable(SearchDraft)),
      privateHosts: Optional(Type.Array(Type.String({ maxLength: 300 }), { maxItems: 100 })),
    },
    Type.Null(),
  ),
  /** These two are the user's own trials. They ask nobody, and are refused whenever a task's call would be. */
  'web.fetch': method({ projectId, url, part: Optional(Type.Integer({ minimum: 1 })) }, WebPage, { needs: 'command' }),
  'web.search': method(
    { projectId, query: Type.String({ minLength: 1, maxLength: MAX_QUERY_LENGTH }) },
    Type.Object({ results: Type.Array(WebResult) }),
    { needs: 'command' },
  ),
};
