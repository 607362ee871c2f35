/** Nothing tells a page that its download has begun, and some browsers begin it late. */
const KEEP_DOWNLOAD_MS = 60_000;

/** Hands a file to the browser, or to Electron's save dialog. */
export function download(name: string, parts: BlobPart[]): void {
  const href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}
