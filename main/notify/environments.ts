import type { Caller } from '@shared/domain/caller';
import { ForgeError } from '@shared/errors';
import type { Redactor } from '../gate/redact';
import { keychain } from '../models/keychain';
import { checkedSecret, type SecretUse } from './secret-forms';
import type { SavedSecret } from './saved';
import { unseal } from './sealed';

export function noKeychain(): never {
  throw new ForgeError('KEYCHAIN_UNAVAILABLE', 'This system has no keychain, or it is locked.', {
    detail: "Unlock it, or have the server's owner name a variable that holds the secret.",
    recoverable: true,
  });
}

/**
 * A delivery has no client, and the broker's own environment says nothing. So its proxy, policy and variables are
 * those of the owner's `serve`, or else of the owner's latest client. They stay in memory.
 */
export class Environments {
  private readonly servers = new Set<Caller>();
  private readonly attached = new Set<Caller>();
  private readonly latestOf = new Map<string, Caller>();
  private latest: Caller | undefined;

  constructor(
    private readonly redactor: Redactor,
    private readonly dataFolder: string,
  ) {}

  addClient(caller: Caller, closed: Promise<unknown>): void {
    const { tenant } = caller.identity;
    // A command from a shell that lacks a variable does not take it away.
    const variables = { ...this.latestOf.get(tenant)?.variables, ...caller.variables };
    const known = { ...caller, variables };
    this.latestOf.set(tenant, known);
    this.latest = caller;
    this.attached.add(known);
    void closed.then(() => this.attached.delete(known));
  }

  addServer(caller: Caller, closed: Promise<unknown>): void {
    this.servers.add(caller);
    void closed.then(() => this.servers.delete(caller));
  }

  isServing(caller: Caller): boolean {
    return this.servers.has(caller);
  }

  hasOfflineClient(tenant: string): boolean {
    return [...this.attached].some(({ offline, identity }) => offline && identity.tenant === tenant);
  }

  /** Whom a tenant's deliveries are sent and audited as. There is none until the owner's first client comes. */
  senderFor(tenant: string): Caller | undefined {
    const caller = [...this.servers].at(-1) ?? this.latestOf.get(tenant) ?? this.latest;
    return caller && { ...caller, identity: { tenant, user: 'notifications', role: 'viewer' } };
  }

  variable(tenant: string, name: string): string | undefined {
    const holders = [...this.servers, this.latestOf.get(tenant), this.latest].flatMap((caller) => caller ?? []);
    return holders
      .map(({ variables }) => (Object.hasOwn(variables, name) ? variables[name]?.trim() : ''))
      .find(Boolean);
  }

  async secret(tenant: string, saved: SavedSecret, use: SecretUse): Promise<string> {
    const value = await this.read(tenant, saved);
    if (value) {
      const secret = checkedSecret(use, value);
      this.redactor.remember(secret);
      return secret;
    }
    if (!('variable' in saved))
      throw new ForgeError('KEYCHAIN_UNAVAILABLE', "The keychain has lost the channel's secret.", {
        detail: 'Set the channel up again.',
      });
    throw new ForgeError('INVALID_INPUT', `The secret's variable ${saved.variable} is not set.`, {
      detail: 'Set it where the server or the app is started.',
      recoverable: true,
    });
  }

  private async read(tenant: string, saved: SavedSecret): Promise<string | null | undefined> {
    if ('variable' in saved) return this.variable(tenant, saved.variable);
    if ('sealed' in saved) return unseal(this.dataFolder, tenant, saved.sealed);
    return keychain.read(saved.keychainAccount).catch(noKeychain);
  }
}
