// A webhook's signing secret on a system without a keychain. Its key is a file of its own, so that no backup or export
// of the database gives the secret away.
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { ForgeError } from '@shared/errors';
import writeFileAtomic from 'write-file-atomic';
import { KeyedQueue } from '../keyed-queue';
import { ifMissing } from '../paths';

const CIPHER = 'aes-256-gcm';
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Two tenants must not each make the first key. */
const makings = new KeyedQueue();

const keyFile = (dataFolder: string): string => path.join(dataFolder, 'webhooks.key');

function readOrMakeKey(file: string): Promise<Buffer> {
  return makings.run(file, async () => {
    const kept = await readFile(file).catch(ifMissing(null));
    if (kept?.length === KEY_BYTES) return kept;
    const key = randomBytes(KEY_BYTES);
    await writeFileAtomic(file, key, { mode: 0o600 });
    return key;
  });
}

export async function seal(dataFolder: string, tenant: string, secret: string): Promise<string> {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, await readOrMakeKey(keyFile(dataFolder)), nonce).setAAD(Buffer.from(tenant));
  return Buffer.concat([nonce, cipher.update(secret), cipher.final(), cipher.getAuthTag()]).toString('base64');
}

export async function unseal(dataFolder: string, tenant: string, sealed: string): Promise<string> {
  const bytes = Buffer.from(sealed, 'base64');
  try {
    const decipher = createDecipheriv(CIPHER, await readFile(keyFile(dataFolder)), bytes.subarray(0, NONCE_BYTES))
      .setAAD(Buffer.from(tenant))
      .setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  } catch (cause) {
    throw new ForgeError(
      'IO_ERROR',
      "The data folder's webhooks.key is missing, or does not open the channel's secret.",
      {
        detail: 'Set the channel up again.',
        cause,
      },
    );
  }
}
