import type { Clearance, Departure } from '@shared/domain/departure';
import type { Handlers } from '@shared/rpc/peer';
import type { McpHostProtocol } from '@shared/workers/exec-mcp';

export interface Listener {
  logged?(lines: string[]): void;
  toolsChanged?(): void;
  token?(refused: string | undefined): Promise<string | undefined>;
  wantsSignIn?(scope: string): void;
  announce(departure: Departure): Promise<Clearance>;
}

/** By the key of each server that runs, and of each errand to an authorization server. */
export const listeners = new Map<string, Listener>();

/** What an exec worker tells and asks about its servers. */
export const mcpHost: Handlers<McpHostProtocol> = {
  mcpLogged: ({ key, lines }) => (listeners.get(key)?.logged?.(lines), null),
  mcpToolsChanged: ({ key }) => (listeners.get(key)?.toolsChanged?.(), null),
  mcpToken: async ({ key, refused }) => ({ token: await listeners.get(key)?.token?.(refused) }),
  mcpWantsSignIn: ({ key, scope }) => (listeners.get(key)?.wantsSignIn?.(scope), null),
  mcpAnnounce({ key, departure }) {
    const listener = listeners.get(key);
    if (!listener) throw new Error('A worker announced a request that nobody asked for.');
    return listener.announce(departure);
  },
};
