import Type from 'typebox';
import { MAX_QUERY_LENGTH } from '../domain/web-terms';
import { defineTool } from './define';

/** The reviewer judges the change by the project alone. */
const roles = ['planner', 'coder', 'analyst', 'researcher'] as const;

export const webTools = {
  web_fetch: defineTool({
    roles,
    isOffered: ({ web }) => web?.fetch === true,
    home: 'broker',
    idempotent: true,
    description:
      'Read a web page as Markdown, or a text or JSON file as it is. A long one comes in parts. No script is run ' +
      "and nobody is logged in. The user may be asked first. Never put the project's code or secrets in an address.",
    parameters: {
      url: Type.String({ minLength: 1, description: 'A whole http or https address.' }),
      part: Type.Optional(Type.Integer({ minimum: 1, description: 'Of a long page. By default 1.' })),
    },
    // As it is sent, so that an approval shows the real host of a name in look-alike letters.
    effects: ({ url }) => [{ kind: 'fetch', url: URL.parse(url)?.href ?? url }],
    // Unescaped, so that the mask finds a secret in the record of a refused call.
    subject: ({ url }) => url.replace(/%(?!7f)[2-7][\da-f]/gi, decodeURIComponent),
  }),

  web_search: defineTool({
    roles,
    isOffered: ({ web }) => web?.search === true,
    home: 'broker',
    idempotent: true,
    description:
      'Search the web, for titles, addresses and snippets. Read a result with web_fetch. The user may be asked ' +
      "first. Never put the project's code or secrets in a query.",
    parameters: { query: Type.String({ minLength: 1, maxLength: MAX_QUERY_LENGTH }) },
    effects: ({ query }) => [{ kind: 'search', query }],
  }),
};
