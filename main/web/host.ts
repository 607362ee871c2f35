import type { Clearance, Departure } from '@shared/domain/departure';
import type { Handlers } from '@shared/rpc/peer';
import type { WebHostProtocol } from '@shared/workers/exec-web';

export interface Errand {
  announce(departure: Departure): Promise<Clearance>;
  mayFollow(url: URL): Promise<boolean>;
}

/** By the key of each fetch or search under way. */
export const errands = new Map<string, Errand>();

function errandOf(key: string): Errand {
  const errand = errands.get(key);
  if (!errand) throw new Error('A worker announced a request that nobody asked for.');
  return errand;
}

/** What an exec worker asks while it fetches. */
export const webHost: Handlers<WebHostProtocol> = {
  webAnnounce: ({ key, departure }) => errandOf(key).announce(departure),
  webMayFollow: ({ key, url }) => errandOf(key).mayFollow(new URL(url)),
};
