import { ForgeError } from '@shared/errors';

/** The text of an HTTP body. Windows PowerShell sends Latin-1 unless told otherwise, which must not garble a goal unseen. */
export function requestText(body: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[body.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(body);
  } catch {
    throw new ForgeError('INVALID_INPUT', 'The body is not UTF-8 text.', {
      detail: 'Send it in UTF-8, and uncompressed.',
    });
  }
}
