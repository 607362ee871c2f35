// Apart from the schemas, so that thin clients can refuse a file before they read it.
import { ForgeError } from '../errors';

const KILOBYTE = 1024;

export const MAX_ATTACHMENTS = 10;
/** About 60,000 tokens: half of a usual window. */
export const MAX_TEXT_BYTES = 256 * KILOBYTE;
/** In base64 it stays below the 5 MB that hosted models take of one image. */
export const MAX_IMAGE_BYTES = 3584 * KILOBYTE;
/** For all that one request carries. In base64 it fits in a message from the window. */
export const MAX_UPLOAD_BYTES = 5120 * KILOBYTE;
export const MAX_CRITERIA = 20;
export const MAX_CRITERION_LENGTH = 500;
export const MAX_TITLE_LENGTH = 80;

export function describeSize(bytes: number): string {
  if (bytes < KILOBYTE) return `${bytes} B`;
  return bytes < KILOBYTE ** 2 ? `${Math.ceil(bytes / KILOBYTE)} KB` : `${+(bytes / KILOBYTE ** 2).toFixed(1)} MB`;
}

export function refuseOversized(what: string, bytes: number, maxBytes: number): void {
  if (bytes <= maxBytes) return;
  throw new ForgeError('INVALID_INPUT', `${what} is larger than ${describeSize(maxBytes)}.`, {
    detail: 'Give only the part that matters. A file of the project need not be attached: name it in the request.',
  });
}

/** `others` are the sizes of what travels with the attachments, such as a patch. */
export function refuseTooMuch(sizes: number[], others: number[] = []): void {
  if (sizes.length > MAX_ATTACHMENTS) {
    const detail = 'Leave some out.';
    throw new ForgeError('INVALID_INPUT', `A task takes at most ${MAX_ATTACHMENTS} attachments.`, { detail });
  }
  const total = [...sizes, ...others].reduce((sum, size) => sum + size, 0);
  refuseOversized('What is attached', total, MAX_UPLOAD_BYTES);
}

/** Windows' tools write UTF-16, and say so in the first two bytes. A byte-order mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  const mark = String([bytes[0], bytes[1]]);
  return new TextDecoder({ '255,254': 'utf-16le', '254,255': 'utf-16be' }[mark] ?? 'utf-8').decode(bytes);
}
