import { isIPv4 } from 'node:net';

/** Takes a URL's `hostname`, in which every spelling of an address has been normalised. */
export function isLoopback(hostname: string): boolean {
  return isIPv4(hostname) ? hostname.startsWith('127.') : hostname === 'localhost' || hostname === '[::1]';
}
