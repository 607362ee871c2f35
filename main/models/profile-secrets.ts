import { randomUUID } from 'node:crypto';
import type { HeaderDraft } from '@shared/api/models';
import { headerWithoutValue } from './fields';
import { keychain } from './keychain';
import type { ModelProfileRow, StoredHeader } from './tables';

export function accountsOf(profile: ModelProfileRow | null): string[] {
  const holders = profile ? [profile, ...profile.headers] : [];
  return holders.flatMap(({ keychainAccount }) => keychainAccount ?? []);
}

/** No profile names them any more, so a locked keychain is no reason to fail. */
export async function forgetSecrets(accounts: string[]): Promise<void> {
  for (const account of accounts) await keychain.remove(account).catch(() => {});
}

/** Puts a secret in the keychain, and returns its account. */
export type KeepSecret = (secret: string) => Promise<string>;

/** If `work` fails, what it has put in the keychain is taken out again. */
export async function withNewSecrets<Value>(work: (keep: KeepSecret) => Promise<Value>): Promise<Value> {
  const written: string[] = [];
  try {
    return await work(async (secret) => {
      const account = `model-${randomUUID()}`;
      await keychain.write(account, secret);
      written.push(account);
      return account;
    });
  } catch (error) {
    await forgetSecrets(written);
    throw error;
  }
}

export async function storeHeaders(
  drafts: HeaderDraft[],
  former: StoredHeader[],
  keep: KeepSecret,
): Promise<StoredHeader[]> {
  const headers: StoredHeader[] = [];
  for (const { secret, ...header } of drafts) {
    const known = former.find(({ name }) => name.toLowerCase() === header.name.toLowerCase());
    if (secret) headers.push({ ...header, keychainAccount: await keep(secret) });
    else if (header.variable ?? header.text) headers.push(header);
    else if (known) headers.push(known);
    else throw headerWithoutValue(header.name);
  }
  return headers;
}
