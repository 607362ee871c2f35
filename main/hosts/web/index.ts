import type { Host } from '../../host';

/** Loads the server on first use, because most brokers never serve a browser. */
export const serveWeb: Host['serveWeb'] = async (connections, options) =>
  (await import('./server')).startWebServer(connections, options);
