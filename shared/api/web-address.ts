// How a browser signs in. The token travels in the URL's fragment, which no server, proxy or referrer sees, and then
// as a WebSocket subprotocol, the only header that a page can set on one.

export const RPC_PATH = '/rpc';
/** Answers 204 to `Authorization: Bearer <token>` and 401 otherwise, which a refused WebSocket does not reveal. */
export const SESSION_PATH = '/api/session';
export const RPC_SUBPROTOCOL = 'forgepilot';

/** Hexadecimal, because a subprotocol cannot hold every character that a user's own token can. */
export function tokenSubprotocol(token: string): string {
  const bytes = [...new TextEncoder().encode(token)];
  return `token.${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

/** Opens the workbench signed in, and on `folder` if one is given. */
export function signInUrl(origin: string, token: string, folder?: string): string {
  return `${origin}/#/?${new URLSearchParams({ token, ...(folder && { open: folder }) }).toString()}`;
}

export function parseSignIn(fragment: string): { token: string | null; folder: string | null } {
  const query = new URLSearchParams(fragment.slice(fragment.indexOf('?') + 1));
  return { token: query.get('token'), folder: query.get('open') };
}
