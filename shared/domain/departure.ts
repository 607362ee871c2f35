/** A request that is about to be sent. */
export interface Departure {
  /** Without a password or a query. */
  url: string;
  /** Whether it stays on this machine. */
  local: boolean;
  /** The host of the proxy that it goes through, unless `NO_PROXY` exempts it. */
  proxy?: string;
  /** Of the body. */
  bytes: number;
}

/** The broker's answer to a departure. */
export interface Clearance {
  offline: boolean;
  /** For a confined tenant: the only private addresses at which the request may arrive. */
  allowlist?: string[];
}
