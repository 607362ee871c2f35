import type { Caller } from '../domain/caller';
import type { Clearance, Departure } from '../domain/departure';
import type { WebPage, WebResult } from '../domain/web';
import type { SearchProvider } from '../domain/web-terms';

export interface WebErrand {
  /** Names this one piece of work, in both directions. */
  key: string;
  rules: { denied: string[]; listed: string[] };
  proxy: Caller['proxy'];
}

export interface SearchService {
  provider: SearchProvider;
  url: string;
  apiKey?: string;
}

export interface ExecWebProtocol {
  /** A page that `reader` has just read is not fetched again for its later parts. `redirect` was not followed. */
  webFetch(params: WebErrand & { url: string; part: number; reader: string }): WebPage | { redirect: string };
  webSearch(params: WebErrand & { service: SearchService; query: string }): WebResult[];
  webCancel(params: { key: string }): null;
}

export interface WebHostProtocol {
  /** Comes before every request. If it rejects, nothing is sent. */
  webAnnounce(params: { key: string; departure: Departure }): Clearance;
  webMayFollow(params: { key: string; url: string }): boolean;
}
