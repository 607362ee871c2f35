import type { Handlers, Remote } from '@shared/rpc/peer';
import type { ExecWebProtocol, WebErrand, WebHostProtocol } from '@shared/workers/exec-web';
import type { Route, WholePage } from './page';

/** Long enough to read a page through. */
const KEEP_PAGE_MS = 10 * 60_000;

const underWay = new Map<string, AbortController>();
/** So that the parts of a page that changes still fit together. */
let lastRead: { id: string; page: WholePage; until: number } | undefined;

export function webHandlers(broker: Remote<WebHostProtocol>): Handlers<ExecWebProtocol> {
  async function onRoute<Value>(
    { key, rules, proxy }: WebErrand,
    work: (route: Route) => Promise<Value>,
  ): Promise<Value> {
    const cancelling = new AbortController();
    underWay.set(key, cancelling);
    try {
      return await work({
        rules,
        signal: cancelling.signal,
        network: { proxy, announce: (departure) => broker.call('webAnnounce', { key, departure }) },
        follows: ({ href }) => broker.call('webMayFollow', { key, url: href }),
      });
    } finally {
      underWay.delete(key);
    }
  }

  return {
    webFetch: ({ url, part, reader, ...errand }) =>
      onRoute(errand, async (route) => {
        const { fetchPage, partOf } = await import('./page');
        // Under other rules, its redirects must be judged anew.
        const id = JSON.stringify([reader, url, errand.rules]);
        if (part > 1 && lastRead?.id === id && Date.now() < lastRead.until) return partOf(lastRead.page, part);
        const page = await fetchPage(url, route);
        if ('redirect' in page) return page;
        lastRead = { id, page, until: Date.now() + KEEP_PAGE_MS };
        return partOf(page, part);
      }),
    webSearch: ({ service, query, ...errand }) =>
      onRoute(errand, async (route) => (await import('./search')).searchWeb(service, query, route)),
    webCancel: ({ key }) => (underWay.get(key)?.abort(), null),
  };
}
