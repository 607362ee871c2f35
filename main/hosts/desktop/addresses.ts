// What the window may load, and where its links may lead. Free of electron, so that it can be tested without it.
import path from 'node:path';

export const APP_SCHEME = 'forgepilot';
export const APP_URL = `${APP_SCHEME}://app/`;

/** Node gives every custom scheme the origin "null", so the parts are compared instead. */
export function isAppUrl(url: string): boolean {
  const parsed = URL.parse(url);
  return `${parsed?.protocol}//${parsed?.host}/` === APP_URL;
}

/** The app's own page may notify and copy. It may not read the clipboard, or reach any device. */
export function isPermitted(permission: string, url: string): boolean {
  return (permission === 'notifications' || permission === 'clipboard-sanitized-write') && isAppUrl(url);
}

/** Bytes that the app's own page has put together, as it does to save a patch. */
export function isAppBlob(url: string): boolean {
  return url.startsWith('blob:') && isAppUrl(url.slice('blob:'.length));
}

/** The file below `root` that a URL of the app names; null for any other URL. */
export function appFile(url: string, root: string): string | null {
  if (!isAppUrl(url)) return null;
  const { pathname } = new URL(url);
  // The build names its files with plain characters, so nothing is decoded, and nothing can climb out.
  if (pathname === '/') return path.join(root, 'index.html');
  return /^(\/[\w-][\w.-]*)+$/.test(pathname) ? path.join(root, pathname) : null;
}

/** Other schemes would let rendered text start any program that has registered one. */
export function isWebLink(url: string): boolean {
  return /^https?:$/.test(URL.parse(url)?.protocol ?? '');
}
