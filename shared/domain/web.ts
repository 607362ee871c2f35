import Type, { type Static } from 'typebox';
import { nullable, oneOf, Strings } from './schema';
import { searchProviders, webClosures } from './web-terms';

export const WebStatus = Type.Object({
  /** The setting `webTools`. */
  enabled: Type.Boolean(),
  closedBy: nullable(oneOf(webClosures)),
  search: nullable(
    Type.Object({
      provider: oneOf(searchProviders),
      url: Type.String(),
      keySource: oneOf(['none', 'keychain', 'environment']),
      keyVariable: Type.Optional(Type.String()),
      /** The variable is not set where the caller runs. */
      keyMissing: Type.Boolean(),
    }),
  ),
  privateHosts: Strings,
  /** The project's. */
  allowedDomains: Strings,
  /** The project's and the policy's. */
  deniedDomains: Strings,
});
export type WebStatus = Static<typeof WebStatus>;

/** One part of a page. */
export const WebPage = Type.Object({
  /** After redirects. */
  url: Type.String(),
  title: Type.String(),
  text: Type.String(),
  part: Type.Integer(),
  parts: Type.Integer(),
});
export type WebPage = Static<typeof WebPage>;

export const WebResult = Type.Object({ title: Type.String(), url: Type.String(), snippet: Type.String() });
export type WebResult = Static<typeof WebResult>;
