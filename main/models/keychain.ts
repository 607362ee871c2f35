import type { AsyncEntry } from '@napi-rs/keyring';
import { ForgeError } from '@shared/errors';

const SERVICE = 'ForgePilot';

async function withEntry<Value>(account: string, work: (entry: AsyncEntry) => Promise<Value>): Promise<Value> {
  try {
    const { AsyncEntry } = await import('@napi-rs/keyring');
    // Unpinned, Linux falls back to the kernel's keyring, which forgets everything at a restart.
    return await work(new AsyncEntry(SERVICE, account, { linux: { store: 'secret-service' } }));
  } catch (cause) {
    throw new ForgeError('KEYCHAIN_UNAVAILABLE', 'This system has no keychain, or it is locked.', {
      detail:
        'Unlock it or, on Linux, start a Secret Service such as GNOME Keyring. ' +
        'Or set FORGEPILOT_API_KEY and let the model take its key from the environment. ' +
        'A header can come from a variable too, or be stored as plain text.',
      recoverable: true,
      cause,
    });
  }
}

export const keychain = {
  read: (account: string): Promise<string | null> =>
    withEntry(account, async (entry) => (await entry.getPassword()) ?? null),
  write: (account: string, key: string): Promise<void> => withEntry(account, (entry) => entry.setPassword(key)),
  remove: (account: string): Promise<boolean> => withEntry(account, (entry) => entry.deleteCredential()),
  isAvailable: (): Promise<boolean> =>
    keychain.read('availability-probe').then(
      () => true,
      () => false,
    ),
};
